#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    /// <summary>A request that has yet to be answered.</summary>
    internal class Call
    {
        public readonly long Number;
        public readonly Request Request;
        public readonly (string? World, string? ToWorld) WorldNames;
        public byte[] Params;
        /// <summary>The one that it opens.</summary>
        public Subscription? Opens;

        public Call(long number, Request request, string? requestKey = null)
        {
            (Number, WorldNames, Params) = (number, request.WorldNames, Writer.Encode(request, requestKey));
            // These are looked at again, by when the caller may have changed its own.
            Request = request is SubscribeParams or IOnSubscription ? (Request)request.ShallowCopy() : request;
        }

        /// <summary>On the wire.</summary>
        public uint Id => unchecked((uint)Number);

        /// <summary>The session's own calls have nobody who waits for them.</summary>
        public virtual bool HasCaller => false;
        public virtual bool IsCancelled => false;

        /// <summary>False if the caller has stopped waiting.</summary>
        public virtual bool Settle(Exception? error, object? result = null) => true;
    }

    internal sealed class Call<TResult> : Call
    {
        // Otherwise a caller's code would run on the thread that reads the socket, and hold up every other reply.
        private readonly TaskCompletionSource<TResult> reply = new(TaskCreationOptions.RunContinuationsAsynchronously);
        private readonly CancellationTokenRegistration registration;

        public Call(long number, Request request, string? requestKey, CancellationToken cancellation) : base(number, request, requestKey)
        {
            if (cancellation.CanBeCanceled) registration = CancelOn(cancellation);
        }

        public Task<TResult> Reply => reply.Task;
        public override bool HasCaller => true;
        public override bool IsCancelled => reply.Task.IsCanceled;

        public override bool Settle(Exception? error, object? result = null)
        {
            registration.Dispose();
            return error == null ? reply.TrySetResult((TResult)result!) : reply.TrySetException(error);
        }

        private CancellationTokenRegistration CancelOn(CancellationToken cancellation) =>
            cancellation.Register(() => reply.TrySetCanceled(cancellation));
    }

    /// <summary>The params of a call that names a stream.</summary>
    internal interface IOnSubscription
    {
        long Subscription { get; set; }
    }
}
