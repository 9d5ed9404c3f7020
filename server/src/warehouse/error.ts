/** Bad set-up or input, in words fit for the user. A failure of one query is an `Outcome`. */
export class WarehouseError extends Error {}
