using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Threading.Tasks;

namespace Marchfield.Tests
{
    /// <summary>
    /// Plays the steps of clients/scenario.json. It reads one as a line of JSON, and prints what it saw as another. Every
    /// call goes through the generated types.
    /// </summary>
    internal sealed class Scenario
    {
        private readonly List<Task<Message>> replies = new();
        private readonly Dictionary<string, IDisposable> streams = new();
        private Client client = null!;

        public async Task PlayAsync()
        {
            while (Console.ReadLine() is { } line)
                Console.WriteLine(JsonSerializer.Serialize(await OrRefusal(PlayAsync(JsonNode.Parse(line)!)) ?? new { }));
        }

        private async Task<object?> PlayAsync(JsonNode step)
        {
            var stream = (string?)step["stream"] ?? "";
            switch ((string?)step["do"])
            {
                case "connect": client = await Client.ConnectAsync(OptionsIn(step)); break;
                case "send":
                    foreach (var call in step["calls"]!.AsArray()) replies.Add(Program.CallAsync(client, RequestOf((string)call![0]!, call[1]!)));
                    break;
                case "wait":
                    var outcomes = await Task.WhenAll(replies.Select(async reply => await OrRefusal(PlainAsync(reply))));
                    replies.Clear();
                    return new { replies = outcomes };
                case "frames":
                    streams[stream] = client.OpenFrames(SubscribeParamsIn(step), (int?)step["params"]!["backlog"] ?? Client.DefaultBacklog);
                    break;
                case "events": streams[stream] = client.OpenEvents(SubscribeParamsIn(step)); break;
                case "readFrames": return await ReadFramesAsync((FrameStream)streams[stream], (long)step["tick"]!);
                case "readEvents": return await ReadEventsAsync((EventStream)streams[stream], (int)step["count"]!);
                case "unsubscribe": streams[stream].Dispose(); break;
                case "mirror": return new { views = ViewsAfter(step["messages"]!.AsArray()).ToList() };
                case "recode": return Recode(step);
                case "close": await client.CloseAsync(); break;
                default: throw new ArgumentException($"there is no such step: {step}");
            }
            return null;
        }

        private static ClientOptions OptionsIn(JsonNode step) => new()
        {
            Host = (string?)step["host"] ?? "127.0.0.1",
            Port = (int?)step["port"] ?? 0,
            Socket = (string?)step["socket"],
            Token = (string?)step["token"],
            Authority = (string?)step["ca"] is { } pem ? X509Certificate2.CreateFromPem(pem) : null,
            ReconnectSeconds = (double?)step["reconnectSeconds"] ?? 0,
        };

        private static async Task<object> ReadFramesAsync(FrameStream stream, long tick)
        {
            var frames = new List<Frame>();
            await foreach (var frame in stream)
            {
                frames.Add(frame);
                if (frame.Tick >= tick) break;
            }
            return new
            {
                events = frames.SelectMany(frame => frame.Events).Select(Plain),
                missed = frames.Sum(frame => frame.Missed),
                keyframes = frames.Count(frame => frame.Keyframe),
                ended = frames.LastOrDefault()?.Ended is { } ended ? Words.StreamFrameEnded[(int)ended] : null,
                tick = stream.Mirror.Tick,
                agents = AgentsIn(stream.Mirror),
            };
        }

        private static async Task<object> ReadEventsAsync(EventStream stream, int count)
        {
            var events = new List<object?>();
            await foreach (var each in stream)
            {
                events.Add(each is MissedEvents gap ? new { type = "missed", count = gap.Count } : Plain(each));
                if (events.Count == count) break;
            }
            return new { events };
        }

        private static IEnumerable<object> ViewsAfter(JsonArray messages)
        {
            var mirror = new Mirror();
            foreach (var message in messages)
            {
                mirror.Apply(StreamFrame.Parse(Bytes(message!)));
                var fog = mirror.Fog is { } cells ? new { explored = cells.Explored.ToArray(), visible = cells.Visible.ToArray() } : null;
                yield return new { tick = mirror.Tick, agents = AgentsIn(mirror), fog };
            }
        }

        /// <summary>Reads a call's params and its result into their types, and writes them again.</summary>
        private static object Recode(JsonNode step)
        {
            var request = Program.RequestOf((string)step["method"]!, Bytes(step["params"]!));
            var result = (Message)request.ReadResult(new Reader(Bytes(step["result"]!)));
            return new[] { request, result }.Select(message => Convert.ToHexString(message.ToMessagePack()));
        }

        private static List<object?> AgentsIn(Mirror mirror) => mirror.Agents.Values.OrderBy(agent => agent.Id).Select(agent =>
            Plain(new StreamedAgent { Id = agent.Id, At = agent.At, Velocity = agent.Velocity, Heading = agent.Heading, Team = agent.Team, Tier = agent.Tier })).ToList();

        private static async Task<object?> OrRefusal(Task<object?> outcome)
        {
            try { return await outcome; }
            catch (MarchfieldException error) { return new { error = error.Code }; }
        }

        private static byte[] Bytes(JsonNode hexadecimal) => Convert.FromHexString((string)hexadecimal!);
        private static object? Plain(Message message) => new Reader(message.ToMessagePack()).Any();
        private static async Task<object?> PlainAsync(Task<Message> reply) => Plain(await reply);
        private static SubscribeParams SubscribeParamsIn(JsonNode step) => (SubscribeParams)RequestOf("subscribe", step["params"]!);
        private static Request RequestOf(string method, JsonNode parameters) => Program.RequestOf(method, new JsonMessage(parameters).ToMessagePack());

        private sealed class JsonMessage : Message
        {
            private readonly JsonNode json;

            public JsonMessage(JsonNode json) => this.json = json;

            internal override void Write(Writer writer)
            {
                foreach (var (key, value) in json.AsObject()) writer.Key(key).Any(ValueOf(value));
            }

            private static object? ValueOf(JsonNode? node) => node?.GetValueKind() switch
            {
                JsonValueKind.Object => new JsonMessage(node),
                JsonValueKind.Array => node.AsArray().Select(ValueOf),
                JsonValueKind.String => (string?)node,
                JsonValueKind.Number => (double)node,
                _ => (object?)(bool?)node,
            };
        }
    }
}
