import { clearCache, openRun, Toolbox, tuneCompiler } from '../../core';
import { serve } from './serve';

tuneCompiler();
serve({ openRun, clearCache, Toolbox });
