export const GAPS_COMMAND = 'grainline.showGaps';
export const RESTART_COMMAND = 'grainline.restart';
export const CHANGES_COMMAND = 'grainline.showChanges';
/** Each of these three takes the URI of a project's folder, and asks for one if it needs to. */
export const ACCEPT_COMMAND = 'grainline.acceptSnapshot';
export const COMPARE_COMMAND = 'grainline.compareWithBranch';
export const USE_SNAPSHOT_COMMAND = 'grainline.compareWithSnapshot';
