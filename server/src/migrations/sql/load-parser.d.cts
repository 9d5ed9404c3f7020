export declare const GRAMMARS: Readonly<
  Record<
    'postgresql' | 'mysql' | 'transactsql',
    () => { Parser: new () => { astify(sql: string, options: { database: string }): unknown } }
  >
>;
