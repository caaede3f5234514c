//! Renders a source file as a sidecar: its declarations and specs without its code.

use rowan::{Direction, NodeOrToken};

use crate::{Dialect, NodeExt, Parse, SyntaxKind::*, SyntaxNode, SyntaxToken, TokenExt, literal};

/// Drops bodies, initializers that cannot be constants, and plain comments. Every line keeps its number.
pub fn render_sidecar(parse: &Parse) -> String {
    let mut renderer = Renderer { parse, text: String::new() };
    renderer.node(&parse.root());
    renderer.text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

struct Renderer<'a> {
    parse: &'a Parse,
    text: String,
}

impl Renderer<'_> {
    fn node(&mut self, node: &SyntaxNode) {
        let in_comment = |node: &SyntaxNode| self.parse.spec_comment_at(node.text_range().start()).is_some();
        let parent = node.parent().map(|parent| parent.kind());
        match (node.kind(), parent) {
            (Block | Declarator, _) if in_comment(node) => self.children(node),
            (Block, Some(ConstructorDecl)) if node.siblings(Direction::Prev).all(|it| it.kind() != Params) => {
                self.replace(node, "{}")
            }
            (Block, Some(MethodDecl | ConstructorDecl)) => self.replace(node, ";"),
            (Block, Some(Initializer)) | (ClassBody, Some(EnumConstant)) => self.replace(node, "{}"),
            (Args, Some(EnumConstant)) => self.replace(node, ""),
            (Declarator, _) if node.expr().is_some_and(|value| !(is_final(node) && value.may_be_constant())) => {
                self.bare_declarator(node)
            }
            _ => self.children(node),
        }
    }

    fn children(&mut self, node: &SyntaxNode) {
        for child in node.children_with_tokens() {
            match child {
                NodeOrToken::Node(child) => self.node(&child),
                NodeOrToken::Token(token) if matches!(token.kind(), LineComment | BlockComment | DocComment) => {
                    self.text.push(' ');
                    self.line_breaks(token.text());
                }
                NodeOrToken::Token(token) => self.token(&token),
            }
        }
    }

    /// Each line of a wrapped spec gets a marker, since it may be a spec only for the length of the line above.
    fn token(&mut self, token: &SyntaxToken) {
        let text = token.text().replace("\r\n", "\n").replace('\r', "\n");
        let comment = self.parse.spec_comment_at(token.start());
        let marker = if comment.is_some_and(|it| it.dialect == Dialect::Jml) { "//@" } else { "//:" };
        let is_spaced = || text == "//" || text.starts_with("// ") || text.starts_with("//\t");
        match token.kind() {
            SpecMarker if is_spaced() => self.text.push_str(marker),
            StringLiteral | CharLiteral => {
                self.text.push_str(&literal::unwrapped(&text));
                self.text.push_str(&format!("\n{marker} ").repeat(text.matches('\n').count()));
            }
            _ => self.text.push_str(&text),
        }
    }

    /// An interface's field needs some initializer, and `null` is no constant.
    fn bare_declarator(&mut self, declarator: &SyntaxNode) {
        self.text.push_str(&declarator.name().unwrap_or_default());
        self.text.push_str(&"[]".repeat(declarator.children_of(Dim).count()));
        self.replace(declarator, if is_in_interface(declarator) { " = null" } else { "" });
    }

    fn replace(&mut self, node: &SyntaxNode, replacement: &str) {
        self.text.push_str(replacement);
        self.line_breaks(&node.text().to_string());
    }

    fn line_breaks(&mut self, text: &str) {
        self.text.extend(text.replace("\r\n", "\n").matches(['\n', '\r']).map(|_| '\n'));
    }
}

fn is_in_interface(declarator: &SyntaxNode) -> bool {
    let owner = declarator.ancestors().find(|it| it.kind().is_type_decl());
    owner.is_some_and(|owner| matches!(owner.kind(), InterfaceDecl | AnnotationDecl))
}

fn is_final(declarator: &SyntaxNode) -> bool {
    is_in_interface(declarator) || declarator.parent().is_some_and(|field| field.has_modifier(FinalKw))
}
