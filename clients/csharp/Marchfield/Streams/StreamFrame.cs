#nullable enable
using System.IO;

namespace Marchfield
{
    public partial class StreamFrame
    {
        /// <summary>Reads a frame that came by another way, such as NATS: its map, or the notification that pushes it.</summary>
        public static StreamFrame Parse(byte[] bytes)
        {
            var reader = new Reader(bytes);
            if (reader.Next == Reader.Kind.Map) return ReadOne(reader);
            var isNotification = reader.ListHeader() == 3 && reader.Long() == Connection.Notification;
            return (isNotification ? InNotification(reader) : null) ?? throw new InvalidDataException("expected a frame");
        }

        /// <summary>Reads a notification from its method on. It may be one that pushes no frame.</summary>
        internal static StreamFrame? InNotification(Reader reader)
        {
            var (method, unread) = (reader.String(), reader.ListHeader());
            StreamFrame? frame = null;
            if (method == "frame" && unread >= 1) (frame, unread) = (ReadOne(reader), unread - 1);
            else if (method == "compact" && unread >= 6)
            {
                frame = reader.Message(new CompactFrame
                {
                    Subscription = reader.Long(),
                    Number = reader.Long(),
                    Tick = reader.Long(),
                    Cursor = reader.Long(),
                    Agents = reader.Bin<byte>(),
                    Events = new(),
                });
                unread -= 6;
            }
            while (unread-- > 0) reader.Skip();
            return frame;
        }

        /// <summary>No key names the format, but each has its own type for the agents.</summary>
        internal static StreamFrame ReadOne(Reader reader)
        {
            var start = reader.Position;
            var kind = reader.Seek("agents", "entered") ? reader.Next : Reader.Kind.Other;
            reader.Position = start;
            return reader.Message<StreamFrame>(kind switch
            {
                Reader.Kind.Bin => new CompactFrame(),
                Reader.Kind.Map => new PackedFrame(),
                Reader.Kind.List => new PlainFrame(),
                _ => throw new InvalidDataException("expected a frame"),
            });
        }
    }
}
