//! Compiling a contract as GenVM would accept it.

use std::sync::{Arc, Mutex, PoisonError};

use wasmi::{CompilationMode, Config, Engine, Module};
use wasmparser::{BinaryReaderError, Parser, Payload};

use super::dialect::Dialect;

const CALL_DEPTH: usize = 1024;
const CACHED_PROGRAMS: usize = 16;

/// Shared by every chain in the process, so that each test does not compile the contract again.
static CACHE: Mutex<Vec<Arc<Program>>> = Mutex::new(Vec::new());

pub(crate) struct Program {
    pub(crate) code: Vec<u8>,
    dialect: Dialect,
    /// What non-deterministic blocks run.
    pub(super) free: Module,
    /// The same code with float arithmetic replaced by traps.
    pub(super) deterministic: Module,
}

impl Program {
    pub(super) fn compile(code: Vec<u8>, dialect: Dialect) -> Result<Arc<Self>, String> {
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = cache.iter().find(|program| program.dialect == dialect && program.code == code)
        {
            return Ok(program.clone());
        }
        if !code.starts_with(b"\0asm") {
            return Err("the sandbox runs wasm contracts only".into());
        }
        let engine = engine(dialect);
        let free = Module::new(&engine, &code).map_err(|error| error.to_string())?;
        let guarded = trap_floats(&code).map_err(|error| error.to_string())?;
        let deterministic = if guarded == code {
            free.clone()
        } else {
            Module::new(&engine, &guarded).map_err(|error| error.to_string())?
        };
        let program = Arc::new(Self { code, dialect, free, deterministic });
        cache.insert(0, program.clone());
        cache.truncate(CACHED_PROGRAMS);
        Ok(program)
    }
}

fn engine(dialect: Dialect) -> Engine {
    let recent = dialect == Dialect::V03;
    let mut config = Config::default();
    config
        .consume_fuel(true)
        // Lazy translation is charged to whichever call comes first, which would make fuel figures vary.
        .compilation_mode(CompilationMode::Eager)
        .set_max_recursion_depth(CALL_DEPTH)
        .allow_start_fn(false)
        .wasm_multi_memory(false)
        .wasm_saturating_float_to_int(recent)
        .wasm_reference_types(recent);
    Engine::new(&config)
}

/// Overwrites each instruction that reads a float as a number with `unreachable`, which is one byte long
/// and valid anywhere, so no offset or type in the module changes.
fn trap_floats(code: &[u8]) -> Result<Vec<u8>, BinaryReaderError> {
    let mut guarded = code.to_vec();
    for payload in Parser::new(0).parse_all(code) {
        let Payload::CodeSectionEntry(body) = payload? else { continue };
        let mut operators = body.get_operators_reader()?;
        while !operators.eof() {
            let (_, start) = operators.read_with_offset()?;
            let span = start..operators.original_position();
            let is_float = match code[span.clone()] {
                [opcode] => matches!(opcode, 0x5b..=0x66 | 0x8b..=0xa6 | 0xa8..=0xab | 0xae..=0xbb),
                [0xfc, saturating_cast, ..] => saturating_cast & 0x7f < 8,
                _ => false,
            };
            if is_float {
                guarded[span].fill(0);
            }
        }
    }
    Ok(guarded)
}
