"""Runs a WebAssembly program, and exits with its status."""

import sys

import wasmtime

store = wasmtime.Store()
system = wasmtime.WasiConfig()
system.argv = sys.argv[1:]
system.inherit_stdout()
system.inherit_stderr()
store.set_wasi(system)
linker = wasmtime.Linker(store.engine)
linker.define_wasi()
program = linker.instantiate(store, wasmtime.Module.from_file(store.engine, sys.argv[1]))
try:
    program.exports(store)["_start"](store)
except wasmtime.ExitTrap as ending:
    sys.exit(ending.code)
