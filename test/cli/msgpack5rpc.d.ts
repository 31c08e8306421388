// The part of the package that the tests use. It ships no types.
declare module 'msgpack5rpc' {
  export default class Session {
    attach(writer: NodeJS.WritableStream, reader: NodeJS.ReadableStream): void;
    request(method: string, args: unknown[], callback: (error: unknown, result: unknown) => void): void;
  }
}
