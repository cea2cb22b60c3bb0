/** Where a workspace keeps its known failures. */
export const SIGNATURES_PATH = '.inquest/signatures.yaml';
