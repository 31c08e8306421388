#nullable enable
using System;

namespace Marchfield
{
    /// <summary>A call or a stream that failed.</summary>
    public sealed class MarchfieldException : Exception
    {
        /// <summary>The server's code, such as <c>unknownWorld</c>, or the client's own <c>disconnected</c>.</summary>
        public string Code { get; }
        public string Detail { get; }

        public MarchfieldException(string code, string detail, Exception? cause = null) : base($"{code}: {detail}", cause) =>
            (Code, Detail) = (code, detail);

        /// <summary>Reads the error of a reply, or of one item of a batch.</summary>
        public static MarchfieldException Parse(string text)
        {
            var parts = text.Split(": ", 2);
            return parts.Length == 2 ? new MarchfieldException(parts[0], parts[1]) : new MarchfieldException("internal", text);
        }

        internal static MarchfieldException Disconnected(string detail, Exception? cause = null) =>
            new MarchfieldException("disconnected", detail, cause);

        /// <summary>Throwing writes to an exception, so each task gets its own.</summary>
        internal MarchfieldException Copy() => new MarchfieldException(Code, Detail, InnerException);
    }
}
