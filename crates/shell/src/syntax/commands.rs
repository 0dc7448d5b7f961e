//! Lists, pipelines and commands.

use std::rc::Rc;

use super::cursor::{Parsed, Parser, is_delimiter};
use super::{
    Assigned, Assignment, Command, DECLARERS, Join, Kind, List, ParseError, Part, Script, Word,
    name_len,
};

const CLOSERS: &[&str] = &["}", "then", "elif", "else", "fi", "do", "done", "esac"];
/// How far to look for the `]=` that tells an assignment to an element from a word.
const MAX_INDEX: usize = 256;

impl Parser<'_> {
    pub fn whole_script(mut self) -> (Script, Option<ParseError>) {
        let mut script = Script::new();
        let error = self.lists(&mut script).err();
        (script, error.or_else(|| self.peek().map(|_| self.error("a command"))))
    }

    /// Commands up to whatever closes the enclosing construct.
    pub fn script(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        self.lists(&mut script).map(|()| script)
    }

    fn lists(&mut self, script: &mut Script) -> Parsed<()> {
        loop {
            self.skip_lines()?;
            if self.at_closer() {
                return Ok(());
            }
            let pipelines = self.pipelines()?;
            let background = self.eat("&");
            script.push(List { pipelines, background });
            if !background && !self.at_closer() && self.peek() != Some(b'\n') {
                self.expect(";")?;
            }
        }
    }

    fn at_closer(&self) -> bool {
        matches!(self.rest().as_bytes(), [] | [b')', ..] | [b';', b';' | b'&', ..])
            || CLOSERS.iter().any(|closer| self.at_keyword(closer))
    }

    fn pipelines(&mut self) -> Parsed<Vec<(Join, Vec<Command>)>> {
        let mut pipelines = vec![(Join::And, self.pipeline()?)];
        while let Some(operator) = self.eat_any(&["&&", "||"]) {
            self.skip_lines()?;
            pipelines.push((if operator == "&&" { Join::And } else { Join::Or }, self.pipeline()?));
        }
        Ok(pipelines)
    }

    fn pipeline(&mut self) -> Parsed<Vec<Command>> {
        let mut is_negated = false;
        loop {
            if self.eat_keyword("!") {
                is_negated = !is_negated;
            } else if !self.eat_keyword("coproc") && !self.eat_time() {
                break;
            }
        }
        let mut commands = vec![self.command()?];
        while !self.rest().starts_with("||") && self.eat_any(&["|&", "|"]).is_some() {
            self.skip_lines()?;
            commands.push(self.command()?);
        }
        Ok(if is_negated { vec![plain(Kind::Negated(script_of(commands)))] } else { commands })
    }

    /// With options it is left to be read as the program of that name.
    fn eat_time(&mut self) -> bool {
        let has_option = |after: &str| after.trim_start_matches(' ').starts_with('-');
        self.eat("time -p ")
            || !self.rest().strip_prefix("time").is_some_and(has_option) && self.eat_keyword("time")
    }

    fn command(&mut self) -> Parsed<Command> {
        self.grow()?;
        self.skip_blanks();
        const OPENERS: &[&str] =
            &["{", "if", "while", "until", "for", "select", "case", "[[", "function"];
        let opener = OPENERS.iter().copied().find(|opener| self.at_keyword(opener));
        let Some(opener) = opener.or((self.peek() == Some(b'(')).then_some("(")) else {
            return self.simple();
        };
        let kind = self.nested(|parser| parser.compound(opener))?;
        let mut redirects = Vec::new();
        self.skip_blanks();
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
            self.skip_blanks();
        }
        Ok(Command { kind, redirects })
    }

    fn compound(&mut self, opener: &str) -> Parsed<Kind> {
        if let Some(expression) = self.arithmetic()? {
            return Ok(Kind::Words(vec![expression]));
        }
        self.take(opener.len());
        match opener {
            "(" => {
                let script = self.script()?;
                self.expect(")").map(|()| Kind::Subshell(script))
            }
            "{" => self.script_until("}").map(Kind::Group),
            "if" => self.conditional(),
            "while" | "until" => {
                let tests = self.script()?;
                Ok(Kind::Branches { tests, branches: vec![self.loop_body()?] })
            }
            "for" | "select" => self.for_loop(),
            "case" => self.case(),
            "[[" => self.test(),
            _ => {
                self.skip_blanks();
                let name = self.take_until(is_delimiter).to_owned();
                self.skip_blanks();
                self.eat("()");
                self.function(name)
            }
        }
    }

    fn script_until(&mut self, closer: &'static str) -> Parsed<Script> {
        let script = self.script()?;
        self.expect_keyword(closer).map(|()| script)
    }

    fn conditional(&mut self) -> Parsed<Kind> {
        let tests = self.script_until("then")?;
        let mut branches = vec![self.script()?];
        while self.eat_keyword("elif") {
            let mut branch = self.script_until("then")?;
            branch.extend(self.script()?);
            branches.push(branch);
        }
        if self.eat_keyword("else") {
            branches.push(self.script()?);
        }
        self.expect_keyword("fi").map(|()| Kind::Branches { tests, branches })
    }

    fn loop_body(&mut self) -> Parsed<Script> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        if self.eat_keyword("{") {
            return self.script_until("}");
        }
        self.expect_keyword("do")?;
        self.script_until("done")
    }

    fn for_loop(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        if let Some(header) = self.arithmetic()? {
            let tests = evaluate(vec![header]);
            return Ok(Kind::Branches { tests, branches: vec![self.loop_body()?] });
        }
        let name = self.take(name_len(self.rest())).to_owned();
        self.skip_lines()?;
        let words = if self.eat_keyword("in") { Some(self.words(false)?) } else { None };
        Ok(Kind::For { name, words, body: self.loop_body()? })
    }

    fn case(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let mut words = vec![self.required_word()?];
        self.skip_lines()?;
        self.expect_keyword("in")?;
        let mut branches = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("esac") {
                return Ok(Kind::Branches { tests: evaluate(words), branches });
            }
            self.eat("(");
            words.extend(self.words(false)?);
            while self.eat("|") {
                words.extend(self.words(false)?);
            }
            self.expect(")")?;
            branches.push(self.script()?);
            self.eat_any(&[";;&", ";;", ";&"]);
        }
    }

    /// Inside `[[ ]]`, operators and parentheses are not the shell's.
    fn test(&mut self) -> Parsed<Kind> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(Kind::Words(words));
            }
            match self.word()? {
                Some(word) => words.push(word),
                None if self.take_char().is_empty() => return Err(self.error("]]")),
                // In a regular expression such as `(#|x)`, this starts no comment.
                None => _ = self.eat("#"),
            }
        }
    }

    fn function(&mut self, name: String) -> Parsed<Kind> {
        self.skip_lines()?;
        Ok(Kind::Function { name, body: Rc::new(self.nested(Self::command)?) })
    }

    fn simple(&mut self) -> Parsed<Command> {
        let (mut assignments, mut words, mut redirects) =
            (Vec::new(), Vec::<Word>::new(), Vec::new());
        let mut span = self.at..self.at;
        loop {
            span.end = self.at;
            self.skip_blanks();
            let declares =
                words.first().and_then(bare).is_some_and(|name| DECLARERS.contains(&name));
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if (words.is_empty() || declares)
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
            } else if let Some(word) = self.word()? {
                words.push(word);
            } else {
                break;
            }
        }
        if let [word] = &words[..]
            && let Some(name) = bare(word)
            && self.eat("(")
        {
            self.skip_blanks();
            self.expect(")")?;
            return Ok(Command { kind: self.function(name.to_owned())?, redirects });
        }
        if assignments.is_empty() && words.is_empty() && redirects.is_empty() {
            return Err(self.error("a command"));
        }
        let span = self.is_whole.then_some(span);
        Ok(Command { kind: Kind::Simple { assignments, words, span }, redirects })
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let rest = self.rest();
        let (name, after) = rest.split_at(name_len(rest));
        let index_len = after.strip_prefix('[').and_then(|index| {
            let mut ahead = index.bytes().take(MAX_INDEX);
            let end = ahead.position(|byte| b"] \n;".contains(&byte))?;
            index[end..].starts_with(']').then_some(end + 2)
        });
        let index_len = index_len.unwrap_or(0);
        let operator = ["=", "+="].into_iter().find(|sign| after[index_len..].starts_with(sign));
        let Some(operator) = operator.filter(|_| !name.is_empty()) else { return Ok(None) };
        self.take(name.len() + index_len + operator.len());
        let value = if self.eat("(") {
            let items = self.words(true)?;
            self.expect(")").map(|()| Assigned::Array(items))?
        } else if index_len > 0 {
            Assigned::Array(self.word()?.into_iter().collect())
        } else {
            Assigned::Scalar(self.word()?.unwrap_or_default())
        };
        Ok(Some(Assignment {
            name: name.into(),
            appends: operator == "+=" || index_len > 0,
            value,
        }))
    }

    fn words(&mut self, across_lines: bool) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            if across_lines {
                self.skip_lines()?
            } else {
                self.skip_blanks()
            }
            match self.word()? {
                Some(word) => words.push(word),
                None => return Ok(words),
            }
        }
    }
}

fn bare(word: &Word) -> Option<&str> {
    match &word[..] {
        [Part::Bare(text)] => Some(text),
        _ => None,
    }
}

/// A script that only expands `words`.
fn evaluate(words: Vec<Word>) -> Script {
    script_of(vec![plain(Kind::Words(words))])
}

fn script_of(pipeline: Vec<Command>) -> Script {
    vec![List { pipelines: vec![(Join::And, pipeline)], background: false }]
}

fn plain(kind: Kind) -> Command {
    Command { kind, redirects: Vec::new() }
}
