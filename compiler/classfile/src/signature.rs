//! Descriptors and generic signatures. A descriptor is read as a signature without generics.

use crate::Malformed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BaseType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum TypeSignature {
    Base(BaseType),
    Class(ClassType),
    Variable(String),
    Array(Box<TypeSignature>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ClassType {
    /// The whole name, such as `java/util/Map$Entry`.
    pub name: String,
    pub arguments: Vec<TypeArgument>,
    /// The enclosing type, where the signature spells it out, as in `Outer<T>.Inner`.
    pub outer: Option<Box<ClassType>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum TypeArgument {
    Exact(TypeSignature),
    Extends(TypeSignature),
    Super(TypeSignature),
    Unbounded,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TypeParameter {
    pub name: String,
    /// The class bound if there is one, then the interface bounds.
    pub bounds: Vec<TypeSignature>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ClassSignature {
    pub type_parameters: Vec<TypeParameter>,
    pub superclass: ClassType,
    pub interfaces: Vec<ClassType>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MethodSignature {
    pub type_parameters: Vec<TypeParameter>,
    pub parameters: Vec<TypeSignature>,
    /// `None` is `void`.
    pub result: Option<TypeSignature>,
    pub throws: Vec<TypeSignature>,
}

impl TypeSignature {
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        Parser::whole(text, Parser::any_type)
    }
}

impl ClassSignature {
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        Parser::whole(text, |parser| {
            let type_parameters = parser.type_parameters()?;
            let superclass = parser.class_type()?;
            let mut interfaces = Vec::new();
            while !parser.rest.is_empty() {
                interfaces.push(parser.class_type()?);
            }
            Ok(ClassSignature { type_parameters, superclass, interfaces })
        })
    }
}

impl MethodSignature {
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        Parser::whole(text, |parser| {
            let type_parameters = parser.type_parameters()?;
            parser.expect('(')?;
            let mut parameters = Vec::new();
            while !parser.eat(')') {
                parameters.push(parser.any_type()?);
            }
            let result = if parser.eat('V') { None } else { Some(parser.any_type()?) };
            let mut throws = Vec::new();
            while parser.eat('^') {
                throws.push(parser.any_type()?);
            }
            Ok(MethodSignature { type_parameters, parameters, result, throws })
        })
    }
}

const BAD_SIGNATURE: Malformed = Malformed("malformed signature");
/// Above the JVM's 255 array dimensions, and far below what would overflow a stack.
const MAX_DEPTH: u32 = 300;

struct Parser<'a> {
    rest: &'a str,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn whole<T>(text: &'a str, parse: impl FnOnce(&mut Self) -> Result<T, Malformed>) -> Result<T, Malformed> {
        let mut parser = Parser { rest: text, depth: 0 };
        let parsed = parse(&mut parser)?;
        if parser.rest.is_empty() { Ok(parsed) } else { Err(BAD_SIGNATURE) }
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, expected: char) -> Result<(), Malformed> {
        if self.eat(expected) { Ok(()) } else { Err(BAD_SIGNATURE) }
    }

    fn name(&mut self) -> Result<&'a str, Malformed> {
        let end = self.rest.bytes().position(|byte| matches!(byte, b';' | b'<' | b'.' | b':'));
        let (name, rest) = self.rest.split_at(end.filter(|&end| end > 0).ok_or(BAD_SIGNATURE)?);
        self.rest = rest;
        Ok(name)
    }

    fn descend(&mut self) -> Result<(), Malformed> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(Malformed("signature nested too deeply")) } else { Ok(()) }
    }

    fn any_type(&mut self) -> Result<TypeSignature, Malformed> {
        let depth = self.depth;
        self.descend()?;
        let parsed = if self.rest.starts_with('L') {
            TypeSignature::Class(self.class_type()?)
        } else if self.eat('[') {
            TypeSignature::Array(Box::new(self.any_type()?))
        } else if self.eat('T') {
            let name = self.name()?;
            self.expect(';')?;
            TypeSignature::Variable(name.to_owned())
        } else {
            TypeSignature::Base(self.base_type()?)
        };
        self.depth = depth;
        Ok(parsed)
    }

    fn base_type(&mut self) -> Result<BaseType, Malformed> {
        let (letter, rest) = self.rest.split_at_checked(1).ok_or(BAD_SIGNATURE)?;
        self.rest = rest;
        Ok(match letter {
            "Z" => BaseType::Boolean,
            "B" => BaseType::Byte,
            "C" => BaseType::Char,
            "S" => BaseType::Short,
            "I" => BaseType::Int,
            "J" => BaseType::Long,
            "F" => BaseType::Float,
            "D" => BaseType::Double,
            _ => return Err(BAD_SIGNATURE),
        })
    }

    fn class_type(&mut self) -> Result<ClassType, Malformed> {
        self.expect('L')?;
        let mut class = ClassType { name: self.name()?.to_owned(), arguments: self.type_arguments()?, outer: None };
        while self.eat('.') {
            self.descend()?;
            let name = format!("{}${}", class.name, self.name()?);
            class = ClassType { name, arguments: self.type_arguments()?, outer: Some(Box::new(class)) };
        }
        self.expect(';')?;
        Ok(class)
    }

    fn type_arguments(&mut self) -> Result<Vec<TypeArgument>, Malformed> {
        let mut arguments = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                arguments.push(if self.eat('*') {
                    TypeArgument::Unbounded
                } else if self.eat('+') {
                    TypeArgument::Extends(self.any_type()?)
                } else if self.eat('-') {
                    TypeArgument::Super(self.any_type()?)
                } else {
                    TypeArgument::Exact(self.any_type()?)
                });
            }
        }
        Ok(arguments)
    }

    fn type_parameters(&mut self) -> Result<Vec<TypeParameter>, Malformed> {
        let mut parameters = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                let name = self.name()?.to_owned();
                let mut bounds = Vec::new();
                while self.eat(':') {
                    // The class bound is left empty when all the bounds are interfaces.
                    if !self.rest.starts_with(':') {
                        bounds.push(self.any_type()?);
                    }
                }
                parameters.push(TypeParameter { name, bounds });
            }
        }
        Ok(parameters)
    }
}
