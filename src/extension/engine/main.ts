import { clearCache, openRun, Toolbox } from '../../core';
import { serve } from './serve';

serve({ openRun, clearCache, Toolbox });
