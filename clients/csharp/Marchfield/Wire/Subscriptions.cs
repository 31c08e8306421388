#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Marchfield
{
    /// <summary>Where the frames of one stream go.</summary>
    internal interface IReceiver
    {
        void Take(StreamFrame frame);

        /// <summary>No more frames will come. There is no error if the client's own user ended it.</summary>
        void Fail(MarchfieldException? error);
    }

    internal sealed class Subscription
    {
        public readonly SubscribeParams Params;
        public readonly IReceiver Receiver;
        /// <summary>What the caller knows it by. With reconnecting that is not the server's id, which each connection gives anew.</summary>
        public long Id;
        public long? ServerId;
        /// <summary>How many have come over all connections, and over the earlier ones.</summary>
        public long Frames, EarlierFrames;

        public Subscription(long id, SubscribeParams parameters, IReceiver receiver) => (Id, Params, Receiver) = (id, parameters, receiver);
    }

    /// <summary>A session's streams, with what it takes to open each again where it left off.</summary>
    internal sealed class Subscriptions
    {
        private readonly bool outliveConnections;
        private readonly SortedDictionary<long, Subscription> byId = new();
        private readonly Dictionary<long, Subscription> byServerId = new();
        /// <summary>Those that were asked for on this connection, and have no cursor from it yet.</summary>
        private readonly HashSet<Subscription> opening = new();

        public Subscriptions(bool outliveConnections) => this.outliveConnections = outliveConnections;

        public bool AreOpening => opening.Count > 0;

        /// <summary>Gives a call that is about to be sent the server's numbers. False if it names no stream of this client.</summary>
        public bool Prepare(Call call)
        {
            if (!outliveConnections) return true;
            if (call.Opens != null) opening.Add(call.Opens);
            if (call.Request is not IOnSubscription named) return true;
            if (!byId.TryGetValue(named.Subscription, out var stream)) return false;
            var translated = call.Request.ShallowCopy();
            ((IOnSubscription)translated).Subscription = stream.ServerId!.Value;
            if (translated is FramesPullParams pull) pull.After -= stream.EarlierFrames;
            call.Params = translated.ToMessagePack();
            return true;
        }

        public void NoteReply(Call call, MarchfieldException? error, object? result)
        {
            if (call.Opens != null)
            {
                if (result is SubscriptionInfo info) Open(call.Opens, info);
                else
                {
                    Forget(call.Opens);
                    call.Opens.Receiver.Fail(error);
                }
            }
            else if (call.Request is IOnSubscription named && byId.TryGetValue(named.Subscription, out var stream))
            {
                var isGone = error == null ? named is UnsubscribeParams : error.Code == "unknownSubscription";
                if (result is StreamFrame frame) Note(stream, frame);
                // A pushed stream goes with its last frame.
                else if (isGone && stream.Params.Push != true) Forget(stream);
            }
        }

        /// <summary>Gives the frame the caller's numbers, and says where it goes.</summary>
        public IReceiver? NotePushed(StreamFrame frame)
        {
            if (!byServerId.TryGetValue(frame.Subscription, out var stream)) return null;
            Note(stream, frame);
            return stream.Receiver;
        }

        /// <summary>The connection is lost. Returns the streams that were open.</summary>
        public List<Subscription> Detach()
        {
            foreach (var stream in byId.Values) (stream.ServerId, stream.EarlierFrames) = (null, stream.Frames);
            byServerId.Clear();
            opening.Clear();
            return byId.Values.ToList();
        }

        public List<Subscription> RemoveAll()
        {
            var streams = Detach();
            byId.Clear();
            return streams;
        }

        private void Open(Subscription stream, SubscriptionInfo info)
        {
            stream.ServerId = info.Subscription;
            stream.Id = info.Subscription = outliveConnections ? stream.Id : info.Subscription;
            stream.Params.Push = info.Push;
            byId[stream.Id] = byServerId[stream.ServerId.Value] = stream;
            if (!info.Push || stream.Params.Subject != null) opening.Remove(stream);
        }

        private void Note(Subscription stream, StreamFrame frame)
        {
            frame.Subscription = stream.Id;
            stream.Frames = frame.Number += stream.EarlierFrames;
            stream.Params.After = frame.Cursor;
            opening.Remove(stream);
            if (frame.Ended != null) Forget(stream);
        }

        private void Forget(Subscription stream)
        {
            opening.Remove(stream);
            if (byId.TryGetValue(stream.Id, out var known) && known == stream) byId.Remove(stream.Id);
            if (stream.ServerId != null) byServerId.Remove(stream.ServerId.Value);
        }
    }
}
