#nullable enable

namespace Marchfield
{
    /// <summary>A map of known keys. Each kind reads and writes itself, so that nothing needs reflection.</summary>
    public abstract class Message
    {
        public byte[] ToMessagePack() => Writer.Encode(this);

        internal Message ShallowCopy() => (Message)MemberwiseClone();

        internal virtual void Write(Writer writer) { }

        /// <summary>Reads the value of one key. A key that this release does not know is skipped.</summary>
        internal virtual void Read(Reader reader, string key) => reader.Skip();
    }

    /// <summary>The params of a call. They are encoded when the call is made, and may then be changed and used again.</summary>
    public abstract class Request : Message
    {
        internal abstract string Method { get; }

        /// <summary>Whether the call changes something, and has no request key of the caller's.</summary>
        internal virtual bool LacksKey => false;

        internal virtual (string? World, string? ToWorld) WorldNames => default;

        internal abstract object ReadResult(Reader reader);
    }

    public abstract class Request<TResult> : Request { }
}
