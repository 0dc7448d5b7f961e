//! Programs that fetch and send.

use interlinked_model::{Extent, Hazard};

use super::Call;
use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::{Options, Syntax};

const CURL: &str = "-d= -F= -T= -o= -H= -X= -u= -A= -b= -c= -e= -m= -w= -x= -K= -E= -D= --data= \
    --data-binary= --data-raw= --data-ascii= --data-urlencode= --json= --form= --form-string= \
    --upload-file= --output= --header= --request= --user= --url= --max-time= --retry= --cacert= \
    --cert= --key= --proto= --connect-timeout= --write-out= --remote-name";
const WGET: &str = "-O= -o= -P= -T= -t= -U= --output-document= --post-data= --post-file= --body-data= \
    --body-file= --header= --method= --directory-prefix=";
const BODY: &str = "-d -F --data --data-binary --data-raw --data-ascii --data-urlencode --json --form \
    --form-string --post-data --body-data";

pub fn request(shell: &mut Shell, call: &Call) -> String {
    let known = match call.name {
        "curl" => CURL,
        "wget" => WGET,
        _ => "-a= -o= --auth= --output=",
    };
    let options = call.options(Syntax::Gnu(known));
    let is_httpie = !matches!(call.name, "curl" | "wget");
    send(shell, call, &options, is_httpie);

    let method = options.value("-X --request --method").or(options.operands.first().copied());
    let urls = [options.operands.clone(), options.values("--url")].concat();
    if method.is_some_and(|method| method.eq_ignore_ascii_case("DELETE"))
        && urls.iter().any(|url| is_distant(url))
    {
        call.hazard(shell, Hazard::DeleteCloudResource);
    }

    let download = call.output(shell, Origin::Download);
    let named = urls.first().and_then(|url| url.split('?').next()?.rsplit('/').next());
    match options.value(if call.name == "wget" { "-O --output-document" } else { "-o --output" }) {
        Some("-") => return download,
        Some(file) => shell.write(file, Extent::Whole, &download),
        // wget never replaces a file that it names itself.
        None if call.name == "wget" => shell.remember(named.unwrap_or_default(), download),
        None if options.has("-O --remote-name") => {
            shell.write(named.unwrap_or_default(), Extent::Whole, &download)
        }
        None => return download,
    }
    String::new()
}

/// Bodies, uploads and addresses are sent. A header is how a credential is meant to be used.
fn send(shell: &mut Shell, call: &Call, options: &Options, is_httpie: bool) {
    let mut sent = options.operands.concat();
    let mut files = options.values(if call.name == "curl" {
        "-T --upload-file"
    } else {
        "--post-file --body-file"
    });
    let fields = if is_httpie { options.operands.clone() } else { options.values(BODY) };
    for field in fields {
        sent += field;
        // `@file`, `name=@file`, `name@file` and `name=<file`.
        let file = field.split_once('@').or_else(|| field.split_once("=<")).map(|(_, file)| file);
        files.extend(file.and_then(|file| file.split(';').next()));
    }
    if is_httpie || !files.is_empty() {
        sent += &call.input(shell, &files);
    }
    shell.send(&sent);
}

fn is_distant(url: &str) -> bool {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let host = address.split(['/', ':', '?']).next().unwrap_or_default();
    let is_local = host.starts_with("127.")
        || host == "0.0.0.0"
        || host.ends_with(".localhost")
        || host.ends_with(".test");
    holes::is_known(host) && host.contains('.') && !is_local
}

pub fn stream(shell: &mut Shell, call: &Call) {
    let attached = call.options(Syntax::Gnu("-a= -A=")).values("-a -A");
    let sent = call.input(shell, &attached) + call.stdin;
    shell.send(&sent);
}
