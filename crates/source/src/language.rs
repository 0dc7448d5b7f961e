//! The languages, and what the nodes of each grammar mean to us.

use std::sync::OnceLock;

use interlinked_model::text::is_listed;

pub const LANGUAGES: [&str; 5] = ["rust", "typescript", "javascript", "python", "go"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    TypeScript,
    Tsx,
    JavaScript,
    Python,
    Go,
}

/// What a kind of node does, in terms that all the languages share.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Declared with a name.
    Function,
    /// A function as an expression.
    Closure,
    /// A type or module, whose name goes before those of its functions.
    Owner,
    If,
    /// A loop, a handler or a conditional expression.
    Branch,
    Switch,
    Case,
    /// A condition without a block of its own, as in a comprehension.
    Filter,
    Comment,
    String,
    Other,
}

#[derive(Debug)]
pub(crate) struct Kind {
    pub name: String,
    pub role: Role,
    /// Not a keyword or punctuation.
    pub is_named: bool,
}

pub(crate) struct Grammar {
    pub parser: tree_sitter::Language,
    kinds: Vec<Kind>,
    fields: Vec<String>,
    error: Kind,
}

type Roles = &'static [(Role, &'static str)];

const RUST: Roles = &[
    (Role::Function, "function_item"),
    (Role::Closure, "closure_expression"),
    (Role::Owner, "impl_item trait_item"),
    (Role::If, "if_expression"),
    (Role::Branch, "for_expression while_expression loop_expression"),
    (Role::Switch, "match_expression"),
    (Role::Case, "match_arm"),
    (Role::Comment, "line_comment block_comment"),
    (Role::String, "string_literal raw_string_literal"),
];

const SCRIPT: Roles = &[
    (Role::Function, "function_declaration generator_function_declaration method_definition"),
    (Role::Closure, "arrow_function function_expression generator_function"),
    (Role::Owner, "class class_declaration abstract_class_declaration"),
    (Role::If, "if_statement"),
    (Role::Branch, "for_statement for_in_statement while_statement do_statement"),
    (Role::Branch, "catch_clause ternary_expression"),
    (Role::Switch, "switch_statement"),
    (Role::Case, "switch_case"),
    (Role::Comment, "comment html_comment"),
    (Role::String, "string template_string"),
];

const PYTHON: Roles = &[
    (Role::Function, "function_definition"),
    (Role::Closure, "lambda"),
    (Role::Owner, "class_definition"),
    (Role::If, "if_statement elif_clause"),
    (Role::Branch, "for_statement while_statement except_clause conditional_expression"),
    (Role::Switch, "match_statement"),
    (Role::Case, "case_clause"),
    (Role::Filter, "for_in_clause if_clause"),
    (Role::Comment, "comment line_continuation"),
    (Role::String, "string"),
];

const GO: Roles = &[
    (Role::Function, "function_declaration method_declaration"),
    (Role::Closure, "func_literal"),
    (Role::If, "if_statement"),
    (Role::Branch, "for_statement"),
    (Role::Switch, "expression_switch_statement type_switch_statement select_statement"),
    (Role::Case, "expression_case type_case communication_case"),
    (Role::Comment, "comment"),
    (Role::String, "interpreted_string_literal raw_string_literal"),
];

impl Language {
    pub fn of(file: &str) -> Option<Self> {
        Some(match file.rsplit_once('.')?.1 {
            "rs" => Self::Rust,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "js" | "mjs" | "cjs" | "jsx" => Self::JavaScript,
            "py" | "pyi" => Self::Python,
            "go" => Self::Go,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        let [rust, typescript, javascript, python, go] = LANGUAGES;
        match self {
            Self::Rust => rust,
            Self::TypeScript | Self::Tsx => typescript,
            Self::JavaScript => javascript,
            Self::Python => python,
            Self::Go => go,
        }
    }

    pub fn grammar(self) -> &'static Grammar {
        static GRAMMARS: [OnceLock<Grammar>; 6] = [const { OnceLock::new() }; 6];
        let (parser, roles) = match self {
            Self::Rust => (tree_sitter_rust::LANGUAGE, RUST),
            Self::TypeScript => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, SCRIPT),
            Self::Tsx => (tree_sitter_typescript::LANGUAGE_TSX, SCRIPT),
            Self::JavaScript => (tree_sitter_javascript::LANGUAGE, SCRIPT),
            Self::Python => (tree_sitter_python::LANGUAGE, PYTHON),
            Self::Go => (tree_sitter_go::LANGUAGE, GO),
        };
        GRAMMARS[self as usize].get_or_init(|| Grammar::new(parser.into(), roles))
    }
}

impl Grammar {
    fn new(parser: tree_sitter::Language, roles: Roles) -> Self {
        let kind = |id| {
            let name = parser.node_kind_for_id(id).unwrap_or_default();
            let is_named = parser.node_kind_is_named(id);
            // The keywords `class`, `lambda` and `string` are spelled as the nodes are.
            let role = roles.iter().find(|(_, kinds)| is_named && is_listed(kinds, name));
            Kind { name: name.to_owned(), role: role.map_or(Role::Other, |it| it.0), is_named }
        };
        let field = |id| parser.field_name_for_id(id).unwrap_or_default().to_owned();
        Self {
            kinds: (0..parser.node_kind_count() as u16).map(kind).collect(),
            fields: (0..=parser.field_count() as u16).map(field).collect(),
            error: Kind { name: "ERROR".to_owned(), role: Role::Other, is_named: true },
            parser,
        }
    }

    pub fn kind(&self, id: u16) -> &Kind {
        self.kinds.get(usize::from(id)).unwrap_or(&self.error)
    }

    pub fn field(&self, id: u16) -> &str {
        &self.fields[usize::from(id)]
    }
}
