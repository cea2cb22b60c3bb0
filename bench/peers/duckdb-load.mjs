// Loads the fields that Inquest indexes into a table in memory, and prints the number of rows.
import os from 'node:os';
import { DuckDBInstance } from '@duckdb/node-api';

const files = process.argv.slice(2).map((file) => `'${file.replaceAll("'", "''")}'`);
const threads = String(os.availableParallelism());
const connection = await (await DuckDBInstance.create(':memory:', { threads })).connect();

await connection.run(`
  CREATE TABLE audit AS
  SELECT requestReceivedTimestamp AS time,
    epoch(stageTimestamp - requestReceivedTimestamp) AS duration,
    level, verb, stage, "user".username, userAgent, responseStatus.code,
    objectRef.resource, objectRef.subresource, objectRef.namespace, objectRef.name
  FROM read_json([${files.join(', ')}], format = 'newline_delimited', columns = {
    requestReceivedTimestamp: 'TIMESTAMP', stageTimestamp: 'TIMESTAMP',
    level: 'VARCHAR', verb: 'VARCHAR', stage: 'VARCHAR', userAgent: 'VARCHAR',
    "user": 'STRUCT(username VARCHAR)', responseStatus: 'STRUCT(code SMALLINT)',
    objectRef: 'STRUCT(resource VARCHAR, subresource VARCHAR, namespace VARCHAR, name VARCHAR)'
  })`);
const result = await connection.runAndReadAll('SELECT count(time) FROM audit');
console.log(String(result.getRows()[0][0]));
