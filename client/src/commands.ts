export const GAPS_COMMAND = 'grainline.showGaps';
export const RESTART_COMMAND = 'grainline.restart';
