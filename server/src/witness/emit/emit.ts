import type { Program, ProgramOptions, Subject } from './program';

/** Translates a plan, or a slice of it, to DuckDB SQL. It runs nothing. */
export declare function emitProgram(subject: Subject, options?: ProgramOptions): Program;
