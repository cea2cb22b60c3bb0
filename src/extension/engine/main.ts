import { comparisons, openRun, standalone, Toolbox, withRun } from '../../core';
import { serve } from './serve';

serve({ comparisons, openRun, standalone, Toolbox, withRun });
