using System;
using System.Linq;
using System.Threading.Tasks;

namespace Marchfield.Tests
{
    /// <summary>All that tests and benchmarks run is one program, so that it is built once.</summary>
    internal static class Program
    {
        private static Task Main(string[] args)
        {
            if (args.Length == 0) return new Scenario().PlayAsync();
            var options = new ClientOptions
            {
                Host = args[1],
                Port = int.Parse(args[2]),
                Token = Environment.GetEnvironmentVariable("MARCHFIELD_TOKEN"),
            };
            return args[0] switch
            {
                "time" => Timing.CallsAsync(options),
                "speed" => Timing.SpeedAsync(options),
                var check => (Task)typeof(Checks).GetMethod(check)!.Invoke(null, new object[] { options })!,
            };
        }

        private static readonly ILookup<string, Type> Requests = typeof(Request).Assembly.GetTypes()
            .Where(type => type.IsSubclassOf(typeof(Request)) && !type.IsAbstract)
            .ToLookup(type => ((Request)Activator.CreateInstance(type)!).Method);

        public static Request RequestOf(string method, byte[] parameters) =>
            new Reader(parameters).Message((Request)Activator.CreateInstance(Requests[method].Single())!);

        public static async Task<Message> CallAsync(Client client, Request request) => await client.CallAsync((dynamic)request);
    }
}
