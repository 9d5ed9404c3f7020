export const GAPS_COMMAND = 'grainline.showGaps';
export const RESTART_COMMAND = 'grainline.restart';
export const GET_STARTED_COMMAND = 'grainline.getStarted';
export const EXAMPLE_COMMAND = 'grainline.openExample';
/** The editor makes this one for the view. */
export const FINDINGS_COMMAND = 'grainline.findings.focus';
export const CHANGES_COMMAND = 'grainline.showChanges';
/** Each of these three takes the URI of a project's folder, and asks for one if it needs to. */
export const ACCEPT_COMMAND = 'grainline.acceptSnapshot';
export const COMPARE_COMMAND = 'grainline.compareWithBranch';
export const USE_SNAPSHOT_COMMAND = 'grainline.compareWithSnapshot';
/** Both take a model's URI or that of a project's folder, and ask about the rest. */
export const JUDGE_COMMAND = 'grainline.judge';
export const SHOW_SENT_COMMAND = 'grainline.showJudgeState';
/** Takes the parameters of `grainline/witness`. */
export const WITNESS_COMMAND = 'grainline.openWitness';
export const SET_KEY_COMMAND = 'grainline.setJudgeKey';
export const CLEAR_KEY_COMMAND = 'grainline.clearJudgeKey';
