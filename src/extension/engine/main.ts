import { clearCache, openRun, tuneCompiler } from '../../core';
import { serve } from './serve';

tuneCompiler();
serve({ openRun, clearCache });
