#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    /// <summary>Calls and streams that may outlive a connection. docs/reference/clients.md says what reconnecting means.</summary>
    internal sealed class Session
    {
        /// <summary>The unanswered calls on the wire: as many as the server takes at once, and keeps request keys of for one session.</summary>
        private const int Window = 1024;

        private readonly object gate = new object();
        private readonly bool reconnects;
        private readonly string keyPrefix = $"~{Convert.ToBase64String(Guid.NewGuid().ToByteArray(), 0, 12)}#";
        private readonly Dictionary<uint, (Call Call, long Place)> sent = new();
        private readonly Subscriptions streams;
        private readonly Signal progress = new();
        private Queue<Call> queued = new();
        private Connection? connection;
        private string? runId;
        private long calls, sends;
        /// <summary>Why no further call can be made.</summary>
        private MarchfieldException? refusal;

        public Session(bool reconnects) => (this.reconnects, streams) = (reconnects, new Subscriptions(reconnects));

        /// <summary>The receiver gets the frames, if the call opens a stream.</summary>
        public Task<TResult> CallAsync<TResult>(Request<TResult> request, IReceiver? receiver, CancellationToken cancellation)
        {
            var number = Interlocked.Increment(ref calls);
            var call = new Call<TResult>(number, request, reconnects && request.LacksKey ? keyPrefix + number : null, cancellation);
            if (call.Request is SubscribeParams parameters) call.Opens = new Subscription(number, parameters, receiver!);
            lock (gate)
            {
                if (refusal != null) call.Settle(refusal.Copy());
                else queued.Enqueue(call);
                SendQueued();
            }
            return call.Reply;
        }

        public Task DrainAsync(CancellationToken cancellation) =>
            UntilAsync(() => queued.Count == 0 && connection?.IsDrained != false, cancellation);

        /// <summary>Takes no more calls, and waits for the answers to those that were made.</summary>
        public Task FinishAsync(CancellationToken cancellation)
        {
            lock (gate) refusal ??= MarchfieldException.Disconnected("the client is closed");
            return UntilAsync(() => queued.Count == 0 && sent.Count == 0, cancellation);
        }

        public void NoteDrained()
        {
            lock (gate) progress.Raise();
        }

        /// <summary>There is no error if the client's own user ended it.</summary>
        public void End(MarchfieldException? error)
        {
            lock (gate)
            {
                refusal = error ?? MarchfieldException.Disconnected("the client is closed");
                connection = null;
                FailAll(refusal, wasAsked: error == null);
            }
        }

        public void Attach(Connection greeted, string? serverRunId)
        {
            lock (gate)
            {
                if (serverRunId != runId) FailAll(MarchfieldException.Disconnected("the server has restarted without its worlds"));
                (runId, connection) = (serverRunId, greeted);
                SendQueued();
            }
        }

        /// <summary>On the next connection the streams go first, and then the unanswered calls in the order made.</summary>
        public void Detach()
        {
            lock (gate)
            {
                connection = null;
                var reopenings = streams.Detach().Select(stream => new Call(Interlocked.Increment(ref calls), stream.Params) { Opens = stream });
                queued = new Queue<Call>(reopenings.Concat(Unanswered().Where(call => call.HasCaller)));
                sent.Clear();
            }
        }

        /// <summary>Waits for one message. It is decoded outside the lock, so that a large one holds up no caller.</summary>
        public void Receive(Reader reader)
        {
            reader.BeginMessage();
            switch (reader.ListHeader(), reader.Long())
            {
                case (4, Connection.Reply): ReceiveReply(reader); break;
                case (3, Connection.Notification): ReceiveFrame(StreamFrame.InNotification(reader)); break;
                default: throw new InvalidDataException("expected a reply or a notification");
            }
            lock (gate)
            {
                // Replies come in bunches. Refilling the window after the last makes one write of many.
                if (!reader.HasUnreadBytes || sent.Count <= Window / 2) SendQueued();
            }
        }

        private void ReceiveReply(Reader reader)
        {
            var id = unchecked((uint)reader.Long());
            var error = reader.Nil() ? null : MarchfieldException.Parse(reader.String());
            Call? call;
            lock (gate) call = sent.GetValueOrDefault(id).Call;
            object? result = null;
            var start = reader.Position;
            try
            {
                if (error == null) result = call?.Request.ReadResult(reader);
            }
            catch (InvalidDataException fault)
            {
                error = new MarchfieldException("badMessage", $"cannot read the result of {call!.Request.Method}: {fault.Message}");
                reader.Position = start;
            }
            if (result == null) reader.Skip();
            lock (gate)
            {
                if (call == null || !sent.Remove(id)) return;
                streams.NoteReply(call, error, result);
                if (!call.Settle(error, result) && result is SubscriptionInfo unwanted) Unsubscribe(unwanted.Subscription);
            }
        }

        private void ReceiveFrame(StreamFrame? frame)
        {
            if (frame == null) return;
            IReceiver? receiver;
            lock (gate) receiver = streams.NotePushed(frame);
            receiver?.Take(frame);
        }

        /// <summary>It fails only if the stream or the connection has ended anyway.</summary>
        public void Unsubscribe(long subscription) =>
            CallAsync(new UnsubscribeParams { Subscription = subscription }, null, default)
                .ContinueWith(reply => reply.Exception, TaskScheduler.Default);

        private void SendQueued()
        {
            while (connection != null && queued.TryPeek(out var call) && MaySend(call))
            {
                queued.Dequeue();
                if (call.IsCancelled) continue;
                if (streams.Prepare(call))
                {
                    sent[call.Id] = (call, sends++);
                    connection.Send(call.Id, call.Request.Method, call.Params, isAlone: sent.Count == 1);
                }
                else call.Settle(new MarchfieldException("unknownSubscription", "this client has no such stream"));
            }
            if (queued.Count == 0) progress.Raise();
        }

        private bool MaySend(Call call)
        {
            if (sent.Count >= Window) return false;
            // A cut before a stream has a cursor would lose the events of the calls behind it, uncounted.
            if (streams.AreOpening && call.Opens == null) return false;
            // A world's request keys go with it, so an earlier call could be repeated on a new world of that name.
            return !(reconnects && call.Request is WorldDestroyParams && AwaitsReplyFrom(call.WorldNames.World));
        }

        private bool AwaitsReplyFrom(string? world) =>
            sent.Values.Any(each => each.Call.WorldNames.World == world || each.Call.WorldNames.ToWorld == world);

        private List<Call> Unanswered() => sent.Values.OrderBy(each => each.Place).Select(each => each.Call).Concat(queued).ToList();

        private void FailAll(MarchfieldException error, bool wasAsked = false)
        {
            var unanswered = Unanswered();
            sent.Clear();
            queued.Clear();
            foreach (var stream in streams.RemoveAll().Union(unanswered.Select(call => call.Opens)))
                stream?.Receiver.Fail(wasAsked ? null : error.Copy());
            foreach (var call in unanswered) call.Settle(error.Copy());
            progress.Raise();
        }

        private async Task UntilAsync(Func<bool> condition, CancellationToken cancellation)
        {
            while (true)
            {
                Task change;
                lock (gate)
                {
                    if (condition()) return;
                    change = progress.Next(cancellation);
                }
                await change.ConfigureAwait(false);
            }
        }
    }
}
