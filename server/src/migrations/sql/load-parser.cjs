// Only `require` can put off a grammar's cost until a synchronous check needs it.
exports.GRAMMARS = {
  postgresql: () => require('node-sql-parser/build/postgresql'),
  mysql: () => require('node-sql-parser/build/mysql'),
  transactsql: () => require('node-sql-parser/build/transactsql'),
};
