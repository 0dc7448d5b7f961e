//! Functions that delete, write, move and print.

use interlinked_model::{Extent, Placement, TransferKind};

use super::{Language, Value, Walk};
use crate::programs::transfers;

impl Walk<'_, '_, '_> {
    /// Functions that are called for their effect.
    pub(super) fn act(&mut self, function: &str, on_files: bool, args: &[String], recursive: bool) {
        match (function, args) {
            (
                "print" | "log" | "error" | "puts" | "pprint" | "echo" | "say" | "info" | "dir"
                | "table" | "var_dump" | "print_r",
                _,
            ) => self.output += &self.shell.derived(&args.concat()),
            (
                "rmtree" | "remove_tree" | "remove_dir" | "remove_entry" | "rm_rf" | "rm_r"
                | "rimraf" | "emptyDir",
                [path, ..],
            ) => self.shell.delete(path, true),
            ("unlink" | "rm_f", [path, ..]) => self.shell.delete(path, false),
            (
                "writeFile" | "writeTextFile" | "outputFile" | "file_put_contents",
                [path, rest @ ..],
            ) => {
                self.replace(path, &rest.concat());
            }
            ("appendFile", [path, text, ..]) => self.shell.write(path, Extent::Part, text),
            ("chdir", [dir]) => self.shell.change_dir(dir),
            _ if !on_files => {}
            ("remove" | "rm" | "rmdir" | "delete", [path, ..]) => {
                self.shell.delete(
                    path,
                    recursive || function == "remove" && self.language == Language::JavaScript,
                );
            }
            ("write", [path, text]) => self.replace(path, text),
            ("truncate" | "createWriteStream", [path, ..]) => self.replace(path, ""),
            ("rename" | "replace" | "move" | "mv", [from, to, ..]) => {
                self.transfer(TransferKind::Move, from, to);
            }
            ("copy" | "copy2" | "copyfile" | "copyFile" | "copytree" | "cp", [from, to, ..]) => {
                self.transfer(TransferKind::Copy, from, to);
            }
            _ => {}
        }
    }

    fn transfer(&mut self, kind: TransferKind, from: &str, to: &str) {
        transfers::transfer(self.shell, kind, (from, to), Placement::Auto, true);
    }

    pub(super) fn open(&mut self, path: &str, mode: Option<&String>) -> Value {
        match mode.filter(|mode| mode.len() <= 3) {
            Some(mode) if mode.contains('w') => self.replace(path, ""),
            Some(mode) if mode.contains(['a', '+', 'x']) => {
                self.shell.write(path, Extent::Part, "")
            }
            _ => self.read.push(path.into()),
        }
        Value::File(path.into())
    }

    fn replace(&mut self, path: &str, text: &str) {
        self.shell.spend(self.read.len() * 16);
        let absolute = self.shell.absolute(path);
        let was_read = self.read.iter().any(|read| self.shell.absolute(read) == absolute);
        self.shell.write(path, if was_read { Extent::Part } else { Extent::Whole }, text);
    }
}
