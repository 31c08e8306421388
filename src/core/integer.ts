/** To the compiler it is any number. In a result, it makes the JSON Schema say `integer`, for generated clients. */
export type Integer = number & {};
