import { clearCache, openRun } from '../../core';
import { serve } from './serve';

serve({ openRun, clearCache });
