import type * as engine from 're2js' with { 'resolution-mode': 'import' };

export declare function loadEngine(): typeof engine;
