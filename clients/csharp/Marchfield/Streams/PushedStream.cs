#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    /// <summary>
    /// Holds what the server pushes until it is asked for, by <c>await foreach</c> or by <see cref="TryRead"/>. It is opened when
    /// it is made, so that it misses nothing of the calls that follow. Dispose of it to end it.
    /// </summary>
    public abstract class PushedStream<T> : IAsyncEnumerable<T>, IDisposable, IReceiver where T : class
    {
        private readonly object gate = new object();
        private readonly Session session;
        private readonly Signal news = new();
        private Task<SubscriptionInfo> opened = null!;
        private MarchfieldException? failure;
        private bool hasEnded, isDisposed;

        private protected PushedStream(Session session) => this.session = session;

        /// <summary>Whether a read has found that nothing more will come.</summary>
        public bool IsFinished { get; private set; }

        /// <summary>Takes the next item if it has come, as from a game's loop. After the last, it throws if the stream failed.</summary>
        public bool TryRead([NotNullWhen(true)] out T? item)
        {
            lock (gate)
            {
                item = isDisposed ? null : Shift();
                if (item != null) return true;
                IsFinished = hasEnded || isDisposed;
                return failure == null || isDisposed ? false : throw failure.Copy();
            }
        }

        /// <summary>Leaving the loop does not end the stream, and a later loop goes on from there.</summary>
        public async IAsyncEnumerator<T> GetAsyncEnumerator(CancellationToken cancellation = default)
        {
            while (true)
            {
                cancellation.ThrowIfCancellationRequested();
                T? item;
                Task? change;
                lock (gate) change = TryRead(out item) || IsFinished ? null : news.Next(cancellation);
                // It keeps the reader's context, since a read changes a mirror that the reader's thread may be looking at.
                if (change != null) await change;
                else if (item != null) yield return item;
                else yield break;
            }
        }

        /// <summary>Ends the stream, and any loop over it. It does not wait for the server.</summary>
        public void Dispose()
        {
            lock (gate)
            {
                var isOpen = !isDisposed && !hasEnded;
                isDisposed = true;
                news.Raise();
                if (!isOpen) return;
            }
            // At once if it can be, so that it comes before the caller's next call.
            if (opened.IsCompleted) Unsubscribe(opened);
            else opened.ContinueWith(Unsubscribe, TaskScheduler.Default);
        }

        internal void Open(SubscribeParams request)
        {
            if (request.Subject != null) throw new ArgumentException("the frames of a Subject go to NATS; open it with SubscribeAsync");
            var pushed = (SubscribeParams)request.ShallowCopy();
            pushed.Push = true;
            opened = session.CallAsync(pushed, this, default);
            opened.ContinueWith(reply => { if (reply.Exception?.InnerException is MarchfieldException error) End(error); }, TaskScheduler.Default);
        }

        void IReceiver.Take(StreamFrame frame)
        {
            lock (gate)
            {
                if (!isDisposed && !hasEnded) Hold(frame);
                if (frame.Ended != null) End(null);
                news.Raise();
            }
        }

        void IReceiver.Fail(MarchfieldException? error) => End(error);

        private protected void End(MarchfieldException? error)
        {
            lock (gate)
            {
                if (!hasEnded) (hasEnded, failure) = (true, error);
                news.Raise();
            }
        }

        /// <summary>On the thread that reads the socket. Not reading would hold up the reader's own calls.</summary>
        private protected abstract void Hold(StreamFrame frame);

        /// <summary>On the reader's thread.</summary>
        private protected abstract T? Shift();

        private void Unsubscribe(Task<SubscriptionInfo> reply)
        {
            if (reply.IsCompletedSuccessfully) session.Unsubscribe(reply.Result.Subscription);
        }
    }
}
