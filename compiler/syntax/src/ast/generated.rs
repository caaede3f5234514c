//! Generated from `java.ungram` by `cargo xtask codegen`. Do not edit.

use super::{AstNode, Children, support};
use crate::{SyntaxKind as Kind, SyntaxNode, SyntaxToken};

choice!(AnnotationValue {
    Expr(Expr): Literal | NameExpr | FieldExpr | ThisExpr | SuperExpr | CallExpr | ConstructorCall | NewExpr | NewArrayExpr | ArrayInit | IndexExpr | ParenExpr | ClassLiteral | MethodRef | LambdaExpr | CastExpr | InstanceofExpr | PrefixExpr | PostfixExpr | BinaryExpr | AssignExpr | ConditionalExpr | SwitchExpr | BuiltinExpr | TypeExpr | QuantifiedExpr | LabelExpr | ChainExpr | RangeExpr | AllFieldsExpr | InformalExpr,
    Annotation(Annotation): Annotation,
});

choice!(CaseLabel {
    Expr(Expr): Literal | NameExpr | FieldExpr | ThisExpr | SuperExpr | CallExpr | ConstructorCall | NewExpr | NewArrayExpr | ArrayInit | IndexExpr | ParenExpr | ClassLiteral | MethodRef | LambdaExpr | CastExpr | InstanceofExpr | PrefixExpr | PostfixExpr | BinaryExpr | AssignExpr | ConditionalExpr | SwitchExpr | BuiltinExpr | TypeExpr | QuantifiedExpr | LabelExpr | ChainExpr | RangeExpr | AllFieldsExpr | InformalExpr,
    Pattern(Pattern): TypePattern | RecordPattern | AnyPattern,
    DefaultLabel(DefaultLabel): DefaultLabel,
});

choice!(CasePart {
    Clause(Clause): Clause,
    OldClause(OldClause): OldClause,
    CaseGroup(CaseGroup): CaseGroup,
});

choice!(Condition {
    StateAtom(StateAtom): StateAtom,
    StateNot(StateNot): StateNot,
    StateParen(StateParen): StateParen,
    StateBinary(StateBinary): StateBinary,
});

choice!(Expr {
    Literal(Literal): Literal,
    NameExpr(Name): NameExpr,
    FieldExpr(Name): FieldExpr,
    ThisExpr(Instance): ThisExpr,
    SuperExpr(Instance): SuperExpr,
    CallExpr(CallExpr): CallExpr,
    ConstructorCall(ConstructorCall): ConstructorCall,
    NewExpr(NewExpr): NewExpr,
    NewArrayExpr(NewArrayExpr): NewArrayExpr,
    ArrayInit(ArrayInit): ArrayInit,
    IndexExpr(IndexExpr): IndexExpr,
    ParenExpr(ParenExpr): ParenExpr,
    ClassLiteral(ClassLiteral): ClassLiteral,
    MethodRef(MethodRef): MethodRef,
    LambdaExpr(LambdaExpr): LambdaExpr,
    CastExpr(CastExpr): CastExpr,
    InstanceofExpr(InstanceofExpr): InstanceofExpr,
    PrefixExpr(Unary): PrefixExpr,
    PostfixExpr(Unary): PostfixExpr,
    BinaryExpr(BinaryExpr): BinaryExpr,
    AssignExpr(AssignExpr): AssignExpr,
    ConditionalExpr(ConditionalExpr): ConditionalExpr,
    SwitchExpr(Switch): SwitchExpr,
    BuiltinExpr(BuiltinExpr): BuiltinExpr,
    TypeExpr(TypeExpr): TypeExpr,
    QuantifiedExpr(QuantifiedExpr): QuantifiedExpr,
    LabelExpr(LabelExpr): LabelExpr,
    ChainExpr(ChainExpr): ChainExpr,
    RangeExpr(RangeExpr): RangeExpr,
    AllFieldsExpr(AllFieldsExpr): AllFieldsExpr,
    InformalExpr(InformalExpr): InformalExpr,
});

choice!(Item {
    TypeDecl(TypeDecl): AnnotationDecl | ClassDecl | EnumDecl | InterfaceDecl | RecordDecl,
    EnumConstant(EnumConstant): EnumConstant,
    FieldDecl(FieldDecl): FieldDecl,
    Callable(Callable): ConstructorDecl | MethodDecl,
    Initializer(Initializer): Initializer,
    ClassClause(ClassClause): ClassClause,
    Represents(Represents): Represents,
    StateDecl(StateDecl): StateDecl,
    StateClause(StateClause): StateClause,
});

choice!(Member {
    TypeDecl(TypeDecl): AnnotationDecl | ClassDecl | EnumDecl | InterfaceDecl | RecordDecl,
    FieldDecl(FieldDecl): FieldDecl,
    Callable(Callable): ConstructorDecl | MethodDecl,
    Initializer(Initializer): Initializer,
    ClassClause(ClassClause): ClassClause,
    Represents(Represents): Represents,
    StateDecl(StateDecl): StateDecl,
    StateClause(StateClause): StateClause,
});

choice!(Pattern {
    TypePattern(TypePattern): TypePattern,
    RecordPattern(RecordPattern): RecordPattern,
    AnyPattern(AnyPattern): AnyPattern,
});

choice!(Resource {
    LocalDecl(LocalDecl): LocalDecl,
    Expr(Expr): Literal | NameExpr | FieldExpr | ThisExpr | SuperExpr | CallExpr | ConstructorCall | NewExpr | NewArrayExpr | ArrayInit | IndexExpr | ParenExpr | ClassLiteral | MethodRef | LambdaExpr | CastExpr | InstanceofExpr | PrefixExpr | PostfixExpr | BinaryExpr | AssignExpr | ConditionalExpr | SwitchExpr | BuiltinExpr | TypeExpr | QuantifiedExpr | LabelExpr | ChainExpr | RangeExpr | AllFieldsExpr | InformalExpr,
});

choice!(Stmt {
    Block(Block): Block,
    LocalDecl(LocalDecl): LocalDecl,
    ExprStmt(ExprStmt): ExprStmt,
    EmptyStmt(EmptyStmt): EmptyStmt,
    LabeledStmt(LabeledStmt): LabeledStmt,
    IfStmt(IfStmt): IfStmt,
    WhileStmt(Loop): WhileStmt,
    DoStmt(Loop): DoStmt,
    ForStmt(Loop): ForStmt,
    ForEachStmt(ForEachStmt): ForEachStmt,
    SwitchStmt(Switch): SwitchStmt,
    BreakStmt(Jump): BreakStmt,
    ContinueStmt(Jump): ContinueStmt,
    ReturnStmt(ReturnStmt): ReturnStmt,
    YieldStmt(YieldStmt): YieldStmt,
    ThrowStmt(ThrowStmt): ThrowStmt,
    AssertStmt(AssertStmt): AssertStmt,
    SynchronizedStmt(SynchronizedStmt): SynchronizedStmt,
    TryStmt(TryStmt): TryStmt,
    SpecStmt(SpecStmt): SpecStmt,
    TypeDecl(TypeDecl): AnnotationDecl | ClassDecl | EnumDecl | InterfaceDecl | RecordDecl,
});

choice!(Type {
    PrimitiveType(PrimitiveType): PrimitiveType,
    ClassType(ClassType): ClassType,
    ArrayType(ArrayType): ArrayType,
    VarType(VarType): VarType,
    WildcardType(WildcardType): WildcardType,
    SpecType(SpecType): SpecType,
});

node!(AllFieldsExpr: AllFieldsExpr);
impl AllFieldsExpr {
    pub fn object(&self) -> Option<Expr> { support::child(self) }
}

node!(Annotation: Annotation);
impl Annotation {
    pub fn path(&self) -> Option<QualifiedName> { support::child(self) }
    pub fn args(&self) -> Children<AnnotationArg> { support::children(self, 0) }
}

node!(AnnotationArg: AnnotationArg);
impl AnnotationArg {
    pub fn value(&self) -> Option<AnnotationValue> { support::child(self) }
}

node!(AnyPattern: AnyPattern);

node!(Args: Args);
impl Args {
    pub fn exprs(&self) -> Children<Expr> { support::children(self, 0) }
}

node!(ArrayInit: ArrayInit);
impl ArrayInit {
    pub fn exprs(&self) -> Children<Expr> { support::children(self, 0) }
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
}

node!(ArrayType: ArrayType);
impl ArrayType {
    pub fn element(&self) -> Option<Type> { support::child(self) }
    pub fn dim(&self) -> Option<Dim> { support::child(self) }
}

node!(AssertStmt: AssertStmt);
impl AssertStmt {
    pub fn condition(&self) -> Option<Expr> { support::child(self) }
    pub fn message(&self) -> Option<Expr> { support::children(self, 1).next() }
}

node!(AssignExpr: AssignExpr);
impl AssignExpr {
    pub fn target(&self) -> Option<Expr> { support::child(self) }
    pub fn value(&self) -> Option<Expr> { support::children(self, 1).next() }
}

node!(BinaryExpr: BinaryExpr);
impl BinaryExpr {
    pub fn left(&self) -> Option<Expr> { support::child(self) }
    pub fn right(&self) -> Option<Expr> { support::children(self, 1).next() }
}

node!(Block: Block);
impl Block {
    pub fn open_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::LBrace]) }
    pub fn stmts(&self) -> Children<Stmt> { support::children(self, 0) }
    pub fn close_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::RBrace]) }
}

node!(BuiltinExpr: BuiltinExpr);
impl BuiltinExpr {
    pub fn qualifier(&self) -> Option<Expr> { support::child(self) }
    pub fn args(&self) -> Option<Args> { support::child(self) }
}

node!(CallExpr: CallExpr);
impl CallExpr {
    pub fn qualifier(&self) -> Option<Expr> { support::child(self) }
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
    pub fn args(&self) -> Option<Args> { support::child(self) }
}

node!(Callable: ConstructorDecl | MethodDecl);
impl Callable {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn type_params(&self) -> Option<TypeParams> { support::child(self) }
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn params(&self) -> Option<Params> { support::child(self) }
    pub fn dims(&self) -> Children<Dim> { support::children(self, 0) }
    pub fn throws(&self) -> Option<TypeList> { support::child_of_kind(self, Kind::Throws) }
    pub fn default_value(&self) -> Option<DefaultValue> { support::child(self) }
    pub fn state_clauses(&self) -> Children<StateClause> { support::children(self, 0) }
    pub fn body(&self) -> Option<Block> { support::child(self) }
}

node!(CaseGroup: CaseGroup);
impl CaseGroup {
    pub fn cases(&self) -> Children<SpecCase> { support::children(self, 0) }
}

node!(CaseLabels: CaseLabels);
impl CaseLabels {
    pub fn labels(&self) -> Children<CaseLabel> { support::children(self, 0) }
}

node!(CastExpr: CastExpr);
impl CastExpr {
    pub fn types(&self) -> Children<Type> { support::children(self, 0) }
    pub fn operand(&self) -> Option<Expr> { support::child(self) }
}

node!(CatchClause: CatchClause);
impl CatchClause {
    pub fn param(&self) -> Option<Param> { support::child(self) }
    pub fn body(&self) -> Option<Block> { support::child(self) }
}

node!(ChainExpr: ChainExpr);
impl ChainExpr {
    pub fn operands(&self) -> Children<Expr> { support::children(self, 0) }
}

node!(ClassBody: ClassBody);
impl ClassBody {
    pub fn open_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::LBrace]) }
    pub fn constants(&self) -> Children<EnumConstant> { support::children(self, 0) }
    pub fn semicolon_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::Semicolon]) }
    pub fn members(&self) -> Children<Member> { support::children(self, 0) }
    pub fn close_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::RBrace]) }
}

node!(ClassClause: ClassClause);
impl ClassClause {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn clause(&self) -> Option<Clause> { support::child(self) }
}

node!(ClassLiteral: ClassLiteral);
impl ClassLiteral {
    pub fn ty(&self) -> Option<Type> { support::child(self) }
}

node!(ClassType: ClassType);
impl ClassType {
    pub fn qualifier(&self) -> Option<ClassType> { support::child(self) }
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
}

node!(Clause: Clause);
impl Clause {
    pub fn signals_param(&self) -> Option<SignalsParam> { support::child(self) }
    pub fn operands(&self) -> Children<Expr> { support::children(self, 0) }
    pub fn types(&self) -> Children<Type> { support::children(self, 0) }
}

node!(ConditionalExpr: ConditionalExpr);
impl ConditionalExpr {
    pub fn condition(&self) -> Option<Expr> { support::child(self) }
    pub fn then(&self) -> Option<Expr> { support::children(self, 1).next() }
    pub fn otherwise(&self) -> Option<Expr> { support::children(self, 2).next() }
}

node!(ConstructorCall: ConstructorCall);
impl ConstructorCall {
    pub fn outer(&self) -> Option<Expr> { support::child(self) }
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
    pub fn args(&self) -> Option<Args> { support::child(self) }
}

node!(Contract: Contract);
impl Contract {
    pub fn cases(&self) -> Children<SpecCase> { support::children(self, 0) }
}

node!(Declarator: Declarator);
impl Declarator {
    pub fn dims(&self) -> Children<Dim> { support::children(self, 0) }
    pub fn eq_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::Eq]) }
    pub fn value(&self) -> Option<Expr> { support::child(self) }
}

node!(DefaultLabel: DefaultLabel);

node!(DefaultValue: DefaultValue);
impl DefaultValue {
    pub fn value(&self) -> Option<AnnotationValue> { support::child(self) }
}

node!(Dim: Dim);
impl Dim {
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
}

node!(DimExpr: DimExpr);
impl DimExpr {
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn length(&self) -> Option<Expr> { support::child(self) }
}

node!(Directive: ExportsDirective | OpensDirective | ProvidesDirective | RequiresDirective | UsesDirective);
impl Directive {
    pub fn subject(&self) -> Option<QualifiedName> { support::child(self) }
    pub fn targets(&self) -> Children<QualifiedName> { support::children(self, 1) }
}

node!(EmptyStmt: EmptyStmt);

node!(EnumConstant: EnumConstant);
impl EnumConstant {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn args(&self) -> Option<Args> { support::child(self) }
    pub fn body(&self) -> Option<ClassBody> { support::child(self) }
}

node!(ExprStmt: ExprStmt);
impl ExprStmt {
    pub fn expr(&self) -> Option<Expr> { support::child(self) }
}

node!(FieldDecl: FieldDecl);
impl FieldDecl {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn declarators(&self) -> Children<Declarator> { support::children(self, 0) }
    pub fn semicolon_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::Semicolon]) }
    pub fn in_clauses(&self) -> Children<InClause> { support::children(self, 0) }
    pub fn maps_clauses(&self) -> Children<MapsClause> { support::children(self, 0) }
}

node!(FinallyClause: FinallyClause);
impl FinallyClause {
    pub fn body(&self) -> Option<Block> { support::child(self) }
}

node!(ForEachStmt: ForEachStmt);
impl ForEachStmt {
    pub fn loop_specs(&self) -> Children<LoopSpec> { support::children(self, 0) }
    pub fn param(&self) -> Option<Param> { support::child(self) }
    pub fn source(&self) -> Option<Expr> { support::child(self) }
    pub fn body(&self) -> Option<Stmt> { support::child(self) }
}

node!(ForInit: ForInit);
impl ForInit {
    pub fn stmts(&self) -> Children<Stmt> { support::children(self, 0) }
}

node!(ForUpdate: ForUpdate);
impl ForUpdate {
    pub fn stmts(&self) -> Children<ExprStmt> { support::children(self, 0) }
}

node!(Formula: Formula);
impl Formula {
    pub fn pure(&self) -> Option<PurePart> { support::child(self) }
    pub fn linear(&self) -> Option<LinearPart> { support::child(self) }
}

node!(Guard: Guard);
impl Guard {
    pub fn condition(&self) -> Option<Expr> { support::child(self) }
}

node!(IfStmt: IfStmt);
impl IfStmt {
    pub fn condition(&self) -> Option<Expr> { support::child(self) }
    pub fn then(&self) -> Option<Stmt> { support::child(self) }
    pub fn otherwise(&self) -> Option<Stmt> { support::children(self, 1).next() }
}

node!(ImportDecl: ImportDecl);
impl ImportDecl {
    pub fn path(&self) -> Option<QualifiedName> { support::child(self) }
    pub fn star_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::Star]) }
}

node!(InClause: InClause);
impl InClause {
    pub fn groups(&self) -> Children<Expr> { support::children(self, 0) }
}

node!(IndexExpr: IndexExpr);
impl IndexExpr {
    pub fn array(&self) -> Option<Expr> { support::child(self) }
    pub fn index(&self) -> Option<Expr> { support::children(self, 1).next() }
}

node!(InformalExpr: InformalExpr);

node!(Initializer: Initializer);
impl Initializer {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn body(&self) -> Option<Block> { support::child(self) }
}

node!(Instance: SuperExpr | ThisExpr);
impl Instance {
    pub fn class(&self) -> Option<Expr> { support::child(self) }
}

node!(InstanceofExpr: InstanceofExpr);
impl InstanceofExpr {
    pub fn operand(&self) -> Option<Expr> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn pattern(&self) -> Option<Pattern> { support::child(self) }
}

node!(Jump: BreakStmt | ContinueStmt);

node!(LabelExpr: LabelExpr);
impl LabelExpr {
    pub fn expr(&self) -> Option<Expr> { support::child(self) }
}

node!(LabeledStmt: LabeledStmt);
impl LabeledStmt {
    pub fn loop_spec(&self) -> Option<LoopSpec> { support::child(self) }
    pub fn body(&self) -> Option<Stmt> { support::child(self) }
}

node!(LambdaExpr: LambdaExpr);
impl LambdaExpr {
    pub fn params(&self) -> Option<Params> { support::child(self) }
    pub fn value(&self) -> Option<Expr> { support::child(self) }
    pub fn block(&self) -> Option<Block> { support::child(self) }
}

node!(LinearPart: LinearPart);
impl LinearPart {
    pub fn conditions(&self) -> Children<Condition> { support::children(self, 0) }
}

node!(Literal: Literal);
impl Literal {
    pub fn value_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::IntLiteral, Kind::LongLiteral, Kind::FloatLiteral, Kind::DoubleLiteral, Kind::CharLiteral, Kind::StringLiteral, Kind::TextBlock, Kind::TrueKw, Kind::FalseKw, Kind::NullKw]) }
}

node!(LocalDecl: LocalDecl);
impl LocalDecl {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn declarators(&self) -> Children<Declarator> { support::children(self, 0) }
}

node!(Loop: DoStmt | ForStmt | WhileStmt);
impl Loop {
    pub fn loop_specs(&self) -> Children<LoopSpec> { support::children(self, 0) }
    pub fn init(&self) -> Option<ForInit> { support::child(self) }
    pub fn condition(&self) -> Option<Expr> { support::child(self) }
    pub fn update(&self) -> Option<ForUpdate> { support::child(self) }
    pub fn body(&self) -> Option<Stmt> { support::child(self) }
}

node!(LoopSpec: LoopSpec);
impl LoopSpec {
    pub fn clauses(&self) -> Children<Clause> { support::children(self, 0) }
    pub fn state_clauses(&self) -> Children<StateClause> { support::children(self, 0) }
}

node!(MapsClause: MapsClause);
impl MapsClause {
    pub fn operands(&self) -> Children<Expr> { support::children(self, 0) }
}

node!(MethodRef: MethodRef);
impl MethodRef {
    pub fn qualifier(&self) -> Option<Expr> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
}

node!(Modifiers: Modifiers);
impl Modifiers {
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn spec_modifiers(&self) -> Children<SpecModifier> { support::children(self, 0) }
    pub fn contracts(&self) -> Children<Contract> { support::children(self, 0) }
    pub fn state_clauses(&self) -> Children<StateClause> { support::children(self, 0) }
}

node!(ModuleDecl: ModuleDecl);
impl ModuleDecl {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn path(&self) -> Option<QualifiedName> { support::child(self) }
    pub fn directives(&self) -> Children<Directive> { support::children(self, 0) }
}

node!(Name: FieldExpr | NameExpr);
impl Name {
    pub fn qualifier(&self) -> Option<Expr> { support::child(self) }
}

node!(NewArrayExpr: NewArrayExpr);
impl NewArrayExpr {
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
    pub fn element(&self) -> Option<Type> { support::child(self) }
    pub fn dim_exprs(&self) -> Children<DimExpr> { support::children(self, 0) }
    pub fn dims(&self) -> Children<Dim> { support::children(self, 0) }
    pub fn array_init(&self) -> Option<ArrayInit> { support::child(self) }
}

node!(NewExpr: NewExpr);
impl NewExpr {
    pub fn outer(&self) -> Option<Expr> { support::child(self) }
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
    pub fn class_type(&self) -> Option<ClassType> { support::child(self) }
    pub fn args(&self) -> Option<Args> { support::child(self) }
    pub fn body(&self) -> Option<ClassBody> { support::child(self) }
}

node!(OldClause: OldClause);
impl OldClause {
    pub fn local_decl(&self) -> Option<LocalDecl> { support::child(self) }
}

node!(PackageDecl: PackageDecl);
impl PackageDecl {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn path(&self) -> Option<QualifiedName> { support::child(self) }
}

node!(Param: Param);
impl Param {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn other_types(&self) -> Children<Type> { support::children(self, 1) }
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn ellipsis_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::Ellipsis]) }
    pub fn dims(&self) -> Children<Dim> { support::children(self, 0) }
}

node!(Params: Params);
impl Params {
    pub fn receiver_param(&self) -> Option<ReceiverParam> { support::child(self) }
    pub fn params(&self) -> Children<Param> { support::children(self, 0) }
}

node!(ParenExpr: ParenExpr);
impl ParenExpr {
    pub fn expr(&self) -> Option<Expr> { support::child(self) }
}

node!(PrimitiveType: PrimitiveType);
impl PrimitiveType {
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
}

node!(PurePart: PurePart);
impl PurePart {
    pub fn condition(&self) -> Option<Condition> { support::child(self) }
}

node!(QualifiedName: QualifiedName);

node!(QuantifiedExpr: QuantifiedExpr);
impl QuantifiedExpr {
    pub fn local_decl(&self) -> Option<LocalDecl> { support::child(self) }
    pub fn parts(&self) -> Children<Expr> { support::children(self, 0) }
}

node!(RangeExpr: RangeExpr);
impl RangeExpr {
    pub fn array(&self) -> Option<Expr> { support::child(self) }
    pub fn bounds(&self) -> Children<Expr> { support::children(self, 1) }
}

node!(ReceiverParam: ReceiverParam);
impl ReceiverParam {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
}

node!(RecordPattern: RecordPattern);
impl RecordPattern {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
    pub fn components(&self) -> Children<Pattern> { support::children(self, 0) }
}

node!(Represents: Represents);
impl Represents {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn subject(&self) -> Option<Expr> { support::child(self) }
    pub fn values(&self) -> Children<Expr> { support::children(self, 1) }
    pub fn measure(&self) -> Option<Clause> { support::child(self) }
}

node!(Resources: Resources);
impl Resources {
    pub fn resources(&self) -> Children<Resource> { support::children(self, 0) }
}

node!(ReturnStmt: ReturnStmt);
impl ReturnStmt {
    pub fn value(&self) -> Option<Expr> { support::child(self) }
}

node!(SignalsParam: SignalsParam);
impl SignalsParam {
    pub fn ty(&self) -> Option<Type> { support::child(self) }
}

node!(SourceFile: SourceFile);
impl SourceFile {
    pub fn package_decl(&self) -> Option<PackageDecl> { support::child(self) }
    pub fn imports(&self) -> Children<ImportDecl> { support::children(self, 0) }
    pub fn module_decl(&self) -> Option<ModuleDecl> { support::child(self) }
    pub fn members(&self) -> Children<Member> { support::children(self, 0) }
}

node!(SpecCase: SpecCase);
impl SpecCase {
    pub fn parts(&self) -> Children<CasePart> { support::children(self, 0) }
}

node!(SpecModifier: SpecModifier);

node!(SpecStmt: SpecStmt);
impl SpecStmt {
    pub fn clause(&self) -> Option<Clause> { support::child(self) }
    pub fn state_clause(&self) -> Option<StateClause> { support::child(self) }
    pub fn contract(&self) -> Option<Contract> { support::child(self) }
    pub fn stmt(&self) -> Option<Stmt> { support::child(self) }
}

node!(SpecType: SpecType);
impl SpecType {
    pub fn type_args(&self) -> Option<TypeArgs> { support::child(self) }
}

node!(StateAtom: StateAtom);

node!(StateBinary: StateBinary);
impl StateBinary {
    pub fn left(&self) -> Option<Condition> { support::child(self) }
    pub fn right(&self) -> Option<Condition> { support::children(self, 1).next() }
}

node!(StateClause: StateClause);
impl StateClause {
    pub fn formula(&self) -> Option<Formula> { support::child(self) }
}

node!(StateDecl: StateDecl);
impl StateDecl {
    pub fn formula(&self) -> Option<Formula> { support::child(self) }
}

node!(StateNot: StateNot);
impl StateNot {
    pub fn operand(&self) -> Option<Condition> { support::child(self) }
}

node!(StateParen: StateParen);
impl StateParen {
    pub fn condition(&self) -> Option<Condition> { support::child(self) }
}

node!(Switch: SwitchExpr | SwitchStmt);
impl Switch {
    pub fn selector(&self) -> Option<Expr> { support::child(self) }
    pub fn cases(&self) -> Children<SwitchCase> { support::children(self, 0) }
}

node!(SwitchCase: SwitchCase);
impl SwitchCase {
    pub fn labels(&self) -> Option<CaseLabels> { support::child(self) }
    pub fn guard(&self) -> Option<Guard> { support::child(self) }
    pub fn arrow_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::Arrow]) }
    pub fn value(&self) -> Option<Expr> { support::child(self) }
    pub fn stmts(&self) -> Children<Stmt> { support::children(self, 0) }
}

node!(SynchronizedStmt: SynchronizedStmt);
impl SynchronizedStmt {
    pub fn lock(&self) -> Option<Expr> { support::child(self) }
    pub fn body(&self) -> Option<Block> { support::child(self) }
}

node!(ThrowStmt: ThrowStmt);
impl ThrowStmt {
    pub fn value(&self) -> Option<Expr> { support::child(self) }
}

node!(TryStmt: TryStmt);
impl TryStmt {
    pub fn resources(&self) -> Option<Resources> { support::child(self) }
    pub fn body(&self) -> Option<Block> { support::child(self) }
    pub fn catches(&self) -> Children<CatchClause> { support::children(self, 0) }
    pub fn finally(&self) -> Option<FinallyClause> { support::child(self) }
}

node!(TypeArgs: TypeArgs);
impl TypeArgs {
    pub fn types(&self) -> Children<Type> { support::children(self, 0) }
}

node!(TypeDecl: AnnotationDecl | ClassDecl | EnumDecl | InterfaceDecl | RecordDecl);
impl TypeDecl {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn keyword_token(&self) -> Option<SyntaxToken> { support::token(self, &[Kind::ClassKw, Kind::InterfaceKw, Kind::EnumKw, Kind::RecordKw, Kind::At, Kind::InterfaceKw]) }
    pub fn type_params(&self) -> Option<TypeParams> { support::child(self) }
    pub fn components(&self) -> Option<Params> { support::child(self) }
    pub fn extends(&self) -> Option<TypeList> { support::child_of_kind(self, Kind::Extends) }
    pub fn implements(&self) -> Option<TypeList> { support::child_of_kind(self, Kind::Implements) }
    pub fn permits(&self) -> Option<TypeList> { support::child_of_kind(self, Kind::Permits) }
    pub fn body(&self) -> Option<ClassBody> { support::child(self) }
}

node!(TypeExpr: TypeExpr);
impl TypeExpr {
    pub fn ty(&self) -> Option<Type> { support::child(self) }
}

node!(TypeList: Extends | Implements | Permits | Throws);
impl TypeList {
    pub fn types(&self) -> Children<Type> { support::children(self, 0) }
}

node!(TypeParam: TypeParam);
impl TypeParam {
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn bounds(&self) -> Children<Type> { support::children(self, 0) }
}

node!(TypeParams: TypeParams);
impl TypeParams {
    pub fn params(&self) -> Children<TypeParam> { support::children(self, 0) }
}

node!(TypePattern: TypePattern);
impl TypePattern {
    pub fn modifiers(&self) -> Option<Modifiers> { support::child(self) }
    pub fn ty(&self) -> Option<Type> { support::child(self) }
}

node!(Unary: PostfixExpr | PrefixExpr);
impl Unary {
    pub fn operand(&self) -> Option<Expr> { support::child(self) }
}

node!(VarType: VarType);

node!(WildcardType: WildcardType);
impl WildcardType {
    pub fn annotations(&self) -> Children<Annotation> { support::children(self, 0) }
    pub fn bound(&self) -> Option<Type> { support::child(self) }
}

node!(YieldStmt: YieldStmt);
impl YieldStmt {
    pub fn value(&self) -> Option<Expr> { support::child(self) }
}
