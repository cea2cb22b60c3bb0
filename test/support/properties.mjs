import fc from 'fast-check';

// Property tests are quick and repeatable, unless `npm run fuzz` chooses the seed and the effort.
fc.configureGlobal({
  seed: Number(process.env.INQUEST_FUZZ_SEED ?? 1),
  numRuns: Number(process.env.INQUEST_FUZZ_RUNS ?? 100),
});
