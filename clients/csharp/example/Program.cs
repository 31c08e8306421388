// Walks an agent round a wall and back, in a realtime world. Usage: dotnet run [HOST:PORT]
using System;
using System.Linq;
using System.Threading.Tasks;
using Marchfield;

const string world = "csharp";
var address = new Uri($"tcp://{args.FirstOrDefault() ?? "127.0.0.1:7481"}");
var token = Environment.GetEnvironmentVariable("MARCHFIELD_TOKEN");

await using var server = await Client.ConnectAsync(
    new() { Host = address.DnsSafeHost, Port = address.Port, Token = token, ReconnectSeconds = 30 });
await server.Map.LoadAsync(new() { Name = world, Rows = new() { "....#...", "....#...", "........" } });
await server.World.CreateAsync(new() { World = world, Map = world, Clock = Clock.Realtime });
try
{
    await server.Agents.SpawnAsync(new() { World = world, Agents = { new() { Id = 1, At = (0.5, 0.5), Speed = 6 } } });
    // The stream opens here, so it has every event of the orders below.
    using var frames = server.OpenFrames(new() { World = world });
    foreach (var goal in new Point[] { (7.5, 0.5), (0.5, 0.5) })
    {
        await server.Orders.SubmitAsync(new() { World = world, Orders = { new MoveOrder { Agents = { 1 }, To = goal } } });
        await foreach (var frame in frames)
        {
            // A game would send frame.Entered, frame.Changed and frame.Left to its players here.
            if (frame.Events.OfType<DoneEvent>().FirstOrDefault() is not { } done) continue;
            var at = frames.Mirror.Agents[done.Agent].At;
            Console.WriteLine($"agent {done.Agent} {done.Outcome.ToString().ToLowerInvariant()} in cell {(int)at.X}, {(int)at.Y}");
            break;
        }
    }
}
finally
{
    await Task.WhenAll(server.World.DestroyAsync(new() { World = world }), server.Map.UnloadAsync(new() { Name = world }));
}
