//! The sandbox in a Web Worker, kept in IndexedDB and shared by every tab of the site.
//!
//! It posts `ready`. After that the page posts `[ticket, request]` and gets `[ticket, reply]`, where both
//! are JSON-RPC text. The first request is `sandbox_start`.

#[cfg(target_arch = "wasm32")]
mod worker;

fn main() {
    #[cfg(target_arch = "wasm32")]
    worker::listen();
}
