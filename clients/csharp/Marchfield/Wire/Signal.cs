#nullable enable
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    /// <summary>Wakes those who wait for something to change. Its owner's lock guards it.</summary>
    internal sealed class Signal
    {
        private TaskCompletionSource<bool>? next;

        /// <summary>Ends at the next <see cref="Raise"/>.</summary>
        public Task Next(CancellationToken cancellation)
        {
            next ??= new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            return next.Task.ContinueWith(_ => { }, cancellation, TaskContinuationOptions.RunContinuationsAsynchronously, TaskScheduler.Default);
        }

        public void Raise()
        {
            next?.SetResult(true);
            next = null;
        }
    }
}
