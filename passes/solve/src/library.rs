//! Finds and loads cvc5's shared libraries.

use std::ffi::{CStr, CString, c_char};
use std::{env, ptr};

use camino::{Utf8Path, Utf8PathBuf};
use libloading::Library;
use types::{Command, InputLanguage, InputParser, Solver, SymbolManager, TermManager};

/// The types of cvc5's header. cvc5-sys builds only beside that header or with `DOCS_RS` set, which `cargo install`
/// cannot ask for, so only the tests use its bindings.
#[cfg(not(test))]
mod types {
    use std::ffi::c_void;

    pub type TermManager = c_void;
    pub type Solver = c_void;
    pub type SymbolManager = c_void;
    pub type InputParser = c_void;
    pub type Command = *mut c_void;

    #[repr(u32)]
    pub enum InputLanguage {
        SmtLib26 = 0,
    }
}

#[cfg(test)]
mod types {
    pub use cvc5_sys::parser::{Command, InputParser, SymbolManager};
    pub use cvc5_sys::{InputLanguage, Solver, TermManager};
}

/// The folder of cvc5's libraries: `JVOUCH_CVC5_DIR`, else `lib/cvc5` beside the executable's folder, else the build's.
pub fn library_directory() -> Utf8PathBuf {
    let shipped = || {
        let executable = Utf8PathBuf::try_from(dunce::canonicalize(env::current_exe().ok()?).ok()?).ok()?;
        Some(executable.parent()?.parent()?.join("lib/cvc5")).filter(|it| it.is_dir())
    };
    let own = env::var("JVOUCH_CVC5_DIR").ok().map(Utf8PathBuf::from);
    own.or_else(shipped).unwrap_or_else(|| env!("BUILT_WITH_CVC5_DIR").into())
}

/// Identifies a build of cvc5 without loading it, by the sizes of its libraries and their names, which include the
/// version.
pub fn library_identity() -> String {
    let describe = |path: &Utf8PathBuf| Some(format!("{} {};", path.file_name()?, path.metadata().ok()?.len()));
    shared_libraries(&library_directory(), "libcvc5").iter().filter_map(describe).collect()
}

fn shared_libraries(directory: &Utf8Path, prefix: &str) -> Vec<Utf8PathBuf> {
    let is_library = |name: &str| name.contains(".so") || name.ends_with(".dylib") || name.ends_with(".dll");
    let wanted = |name: &str| name.starts_with(prefix) && is_library(name);
    let entries = directory.read_dir_utf8().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.filter(|it| wanted(it.file_name())).map(|it| it.into_path()).collect();
    paths.sort();
    paths
}

/// Declares the functions that are looked up at run time. A test build checks each type against cvc5-sys's binding.
macro_rules! api {
    ($($name:ident = $binding:path: fn($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Api {
            $($name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            _libraries: [Library; 2],
        }

        $(#[cfg(test)] const _: unsafe extern "C" fn($($parameter),*) $(-> $result)? = $binding;)*

        impl Api {
            fn of(solver: Library, parser: Library) -> Result<Api, libloading::Error> {
                // SAFETY: the types are those of cvc5's header, and the libraries stay loaded as long as the pointers.
                unsafe {
                    Ok(Api {
                        $($name: {
                            let name = concat!("cvc5_", stringify!($name)).as_bytes();
                            *parser.get(name).or_else(|_| solver.get(name))?
                        },)*
                        _libraries: [solver, parser],
                    })
                }
            }
        }
    };
}

api! {
    term_manager_new = cvc5_sys::term_manager_new: fn() -> *mut TermManager;
    term_manager_delete = cvc5_sys::term_manager_delete: fn(*mut TermManager);
    new = cvc5_sys::new: fn(*mut TermManager) -> *mut Solver;
    delete = cvc5_sys::delete: fn(*mut Solver);
    has_error = cvc5_sys::has_error: fn() -> bool;
    get_error_message = cvc5_sys::get_error_message: fn() -> *const c_char;
    symbol_manager_new = cvc5_sys::parser::symbol_manager_new: fn(*mut TermManager) -> *mut SymbolManager;
    symbol_manager_delete = cvc5_sys::parser::symbol_manager_delete: fn(*mut SymbolManager);
    parser_new = cvc5_sys::parser::parser_new: fn(*mut Solver, *mut SymbolManager) -> *mut InputParser;
    parser_delete = cvc5_sys::parser::parser_delete: fn(*mut InputParser);
    parser_set_str_input = cvc5_sys::parser::parser_set_str_input: fn(*mut InputParser, InputLanguage, *const c_char, *const c_char);
    parser_next_command = cvc5_sys::parser::parser_next_command: fn(*mut InputParser, *mut *const c_char) -> Command;
    cmd_invoke = cvc5_sys::parser::cmd_invoke: fn(Command, *mut Solver, *mut SymbolManager) -> *const c_char;
}

impl Api {
    pub fn load() -> Result<Api, String> {
        let directory = library_directory();
        let (parsers, solvers): (Vec<_>, Vec<_>) = shared_libraries(&directory, "libcvc5")
            .into_iter()
            .filter(|path| !path.file_name().is_some_and(|name| name.starts_with("libcvc5jni")))
            .partition(|path| path.file_name().is_some_and(|name| name.starts_with("libcvc5parser")));
        let (Some(solver), Some(parser)) = (solvers.last(), parsers.last()) else {
            return Err(format!(
                "{directory} lacks libcvc5 or libcvc5parser; set JVOUCH_CVC5_DIR to cvc5's library folder"
            ));
        };
        let opened = || Api::of(open(solver)?, open(parser)?);
        opened().map_err(|error| format!("{directory}: {error}"))
    }
}

#[cfg(not(windows))]
fn open(path: &Utf8Path) -> Result<Library, libloading::Error> {
    // SAFETY: cvc5's initializers ask nothing of the caller.
    unsafe { Library::new(path) }
}

/// Loads a library. Windows looks for its dependencies in the same folder only if asked to, and only given an absolute
/// path with backslashes.
#[cfg(windows)]
fn open(path: &Utf8Path) -> Result<Library, libloading::Error> {
    use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // SAFETY: cvc5's initializers ask nothing of the caller.
    unsafe { Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
}

/// A fresh solver that reads SMT-LIB.
pub struct Interpreter<'a> {
    api: &'a Api,
    terms: *mut TermManager,
    solver: *mut Solver,
    symbols: *mut SymbolManager,
    parser: *mut InputParser,
}

impl<'a> Interpreter<'a> {
    pub fn new(api: &'a Api) -> Self {
        // SAFETY: each object is made from live ones, and all are deleted only by `drop`.
        unsafe {
            let terms = (api.term_manager_new)();
            let solver = (api.new)(terms);
            let symbols = (api.symbol_manager_new)(terms);
            Interpreter { api, terms, solver, symbols, parser: (api.parser_new)(solver, symbols) }
        }
    }

    /// Runs commands up to the first that fails, and returns what they print.
    pub fn run(&mut self, script: &str) -> Result<String, String> {
        let script = CString::new(script).map_err(|error| error.to_string())?;
        let mut printed = String::new();
        // SAFETY: the objects are live, and each string that cvc5 returns is copied before the next call.
        unsafe {
            (self.api.parser_set_str_input)(self.parser, InputLanguage::SmtLib26, script.as_ptr(), c"query".as_ptr());
            loop {
                self.check()?;
                let mut error = ptr::null();
                let command = (self.api.parser_next_command)(self.parser, &mut error);
                if !error.is_null() {
                    return Err(text(error));
                }
                self.check()?;
                if command.is_null() {
                    return Ok(printed);
                }
                let output = text((self.api.cmd_invoke)(command, self.solver, self.symbols));
                if output.starts_with("(error") {
                    return Err(output);
                }
                printed += &output;
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        // SAFETY: these only read cvc5's record of this thread's last call.
        unsafe { if (self.api.has_error)() { Err(text((self.api.get_error_message)())) } else { Ok(()) } }
    }
}

/// # Safety
/// The pointer is null or points at a C string.
unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() { String::new() } else { unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned() }
}

impl Drop for Interpreter<'_> {
    fn drop(&mut self) {
        // SAFETY: each object is deleted once, before those that it was made from.
        unsafe {
            (self.api.parser_delete)(self.parser);
            (self.api.symbol_manager_delete)(self.symbols);
            (self.api.delete)(self.solver);
            (self.api.term_manager_delete)(self.terms);
        }
    }
}
