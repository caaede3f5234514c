//! The kinds of tokens and nodes. `java.ungram` gives the shape of each node.

macro_rules! kinds {
    (
        tokens { $($token:ident)* }
        punctuation { $($mark:ident $mark_text:literal)* }
        keywords { $($keyword:ident $keyword_text:literal)* }
        contextual { $($word:ident $word_text:literal)* }
        nodes { $($node:ident)* }
        types { $($type:ident)* }
        statements { $($statement:ident)* }
        expressions { $($expression:ident)* }
    ) => {
        /// The kind of a token or node.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum SyntaxKind {
            $($token,)* $($mark,)* $($keyword,)* $($word,)* $($node,)* $($type,)* $($statement,)* $($expression,)*
        }

        impl SyntaxKind {
            pub(crate) const ALL: &[Self] = &[
                $(Self::$token,)* $(Self::$mark,)* $(Self::$keyword,)* $(Self::$word,)*
                $(Self::$node,)* $(Self::$type,)* $(Self::$statement,)* $(Self::$expression,)*
            ];

            /// The spelling of a keyword or punctuation mark.
            pub fn fixed_text(self) -> Option<&'static str> {
                match self {
                    $(Self::$mark => Some($mark_text),)*
                    $(Self::$keyword => Some($keyword_text),)*
                    $(Self::$word => Some($word_text),)*
                    _ => None,
                }
            }

            /// The kind of a reserved word.
            pub fn from_keyword(text: &str) -> Option<Self> {
                match text {
                    $($keyword_text => Some(Self::$keyword),)*
                    _ => None,
                }
            }

            /// A reserved word, or a contextual keyword of Java where it acts as one.
            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|* | $(Self::$word)|*)
            }

            pub fn is_type(self) -> bool {
                matches!(self, $(Self::$type)|*)
            }

            /// A statement, or a class declaration, which may stand as one.
            pub fn is_stmt(self) -> bool {
                matches!(self, $(Self::$statement)|*) || self.is_type_decl()
            }

            pub fn is_expr(self) -> bool {
                matches!(self, $(Self::$expression)|*)
            }
        }
    };
}

kinds! {
    tokens {
        Whitespace LineComment BlockComment DocComment SpecMarker
        Ident IntLiteral LongLiteral FloatLiteral DoubleLiteral CharLiteral StringLiteral TextBlock
        SpecWord BackslashWord Informal Unknown Eof
    }
    punctuation {
        LParen "(" RParen ")" LBrace "{" RBrace "}" LBracket "[" RBracket "]" Semicolon ";" Comma "," Dot "."
        Ellipsis "..." At "@" ColonColon "::" Colon ":" Question "?" Arrow "->"
        Eq "=" PlusEq "+=" MinusEq "-=" StarEq "*=" SlashEq "/=" PercentEq "%=" AmpEq "&=" PipeEq "|=" CaretEq "^="
        ShlEq "<<=" ShrEq ">>=" UshrEq ">>>="
        EqEq "==" BangEq "!=" Lt "<" LtEq "<=" Gt ">" GtEq ">=" AmpAmp "&&" PipePipe "||" Bang "!" Tilde "~"
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Amp "&" Pipe "|" Caret "^" Shl "<<" Shr ">>" Ushr ">>>"
        PlusPlus "++" MinusMinus "--"
        Implies "==>" ImpliedBy "<==" Equivalent "<==>" Inequivalent "<=!=>" Subtype "<:" SubtypeEq "<:="
        DotDot ".." LBracePipe "{|" PipeRBrace "|}" StateImplies "=>" StateEquivalent "<=>"
    }
    keywords {
        AbstractKw "abstract" AssertKw "assert" BooleanKw "boolean" BreakKw "break" ByteKw "byte" CaseKw "case"
        CatchKw "catch" CharKw "char" ClassKw "class" ConstKw "const" ContinueKw "continue" DefaultKw "default"
        DoKw "do" DoubleKw "double" ElseKw "else" EnumKw "enum" ExtendsKw "extends" FalseKw "false" FinalKw "final"
        FinallyKw "finally" FloatKw "float" ForKw "for" GotoKw "goto" IfKw "if" ImplementsKw "implements"
        ImportKw "import" InstanceofKw "instanceof" IntKw "int" InterfaceKw "interface" LongKw "long"
        NativeKw "native" NewKw "new" NullKw "null" PackageKw "package" PrivateKw "private" ProtectedKw "protected"
        PublicKw "public" ReturnKw "return" ShortKw "short" StaticKw "static" StrictfpKw "strictfp" SuperKw "super"
        SwitchKw "switch" SynchronizedKw "synchronized" ThisKw "this" ThrowKw "throw" ThrowsKw "throws"
        TransientKw "transient" TrueKw "true" TryKw "try" VoidKw "void" VolatileKw "volatile" WhileKw "while"
    }
    contextual {
        ExportsKw "exports" ModuleKw "module" NonSealedKw "non-sealed" OpenKw "open" OpensKw "opens"
        PermitsKw "permits" ProvidesKw "provides" RecordKw "record" RequiresKw "requires" SealedKw "sealed" ToKw "to"
        TransitiveKw "transitive" UsesKw "uses" VarKw "var" WhenKw "when" WithKw "with" YieldKw "yield"
    }
    nodes {
        SourceFile Error PackageDecl ImportDecl QualifiedName
        ModuleDecl RequiresDirective ExportsDirective OpensDirective UsesDirective ProvidesDirective
        ClassDecl InterfaceDecl EnumDecl RecordDecl AnnotationDecl Extends Implements Permits Throws ClassBody
        EnumConstant FieldDecl Declarator Dim MethodDecl ConstructorDecl Initializer DefaultValue
        Params Param ReceiverParam TypeParams TypeParam TypeArgs Modifiers Annotation AnnotationArg
        ForInit ForUpdate SwitchCase CaseLabels DefaultLabel Guard Resources CatchClause FinallyClause
        TypePattern RecordPattern AnyPattern Args DimExpr
        SpecModifier Contract SpecCase CaseGroup Clause SignalsParam OldClause ClassClause Represents
        InClause MapsClause LoopSpec
        StateDecl StateClause Formula PurePart LinearPart StateAtom StateNot StateParen StateBinary
    }
    types { PrimitiveType ClassType ArrayType VarType WildcardType SpecType }
    statements {
        Block LocalDecl ExprStmt EmptyStmt LabeledStmt IfStmt WhileStmt DoStmt ForStmt ForEachStmt SwitchStmt
        BreakStmt ContinueStmt ReturnStmt YieldStmt ThrowStmt AssertStmt SynchronizedStmt TryStmt SpecStmt
    }
    expressions {
        Literal NameExpr FieldExpr ThisExpr SuperExpr CallExpr ConstructorCall NewExpr NewArrayExpr ArrayInit
        IndexExpr ParenExpr ClassLiteral MethodRef LambdaExpr CastExpr InstanceofExpr PrefixExpr PostfixExpr
        BinaryExpr AssignExpr ConditionalExpr SwitchExpr
        BuiltinExpr TypeExpr QuantifiedExpr LabelExpr ChainExpr RangeExpr AllFieldsExpr InformalExpr
    }
}

use SyntaxKind::*;

impl SyntaxKind {
    pub fn is_trivia(self) -> bool {
        self <= SpecMarker
    }

    pub fn is_type_decl(self) -> bool {
        matches!(self, ClassDecl | InterfaceDecl | EnumDecl | RecordDecl | AnnotationDecl)
    }

    pub fn is_pattern(self) -> bool {
        matches!(self, TypePattern | RecordPattern | AnyPattern)
    }

    pub fn is_loop(self) -> bool {
        matches!(self, WhileStmt | DoStmt | ForStmt | ForEachStmt)
    }

    /// The keyword of a primitive type, `void` included.
    pub fn is_primitive(self) -> bool {
        matches!(self, BooleanKw | ByteKw | CharKw | ShortKw | IntKw | LongKw | FloatKw | DoubleKw | VoidKw)
    }

    /// A token that makes a `Literal`.
    pub fn is_literal(self) -> bool {
        (IntLiteral..=TextBlock).contains(&self) || matches!(self, TrueKw | FalseKw | NullKw)
    }

    pub fn is_assignment_operator(self) -> bool {
        (Eq..=UshrEq).contains(&self)
    }

    /// A condition of the type-like dialect.
    pub fn is_condition(self) -> bool {
        matches!(self, StateAtom | StateNot | StateParen | StateBinary)
    }
}
