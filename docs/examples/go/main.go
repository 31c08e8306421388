// Walk sends an agent round a wall, with net/rpc. Usage: go run . [HOST:PORT]
package main

import (
	"fmt"
	"log"
	"net"
	"net/rpc"
	"os"

	"github.com/ugorji/go/codec"
)

type params = map[string]any

// Fields that a struct leaves out are skipped, so results may gain keys.
type path struct {
	Status string      `codec:"status"`
	Points [][]float64 `codec:"points"`
}

type event struct {
	Type    string `codec:"type"`
	Agent   uint32 `codec:"agent"`
	Outcome string `codec:"outcome"`
}

func main() {
	address := "127.0.0.1:7481"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	connection, err := net.Dial("tcp", address)
	if err != nil {
		log.Fatal(err)
	}
	// WriteExt makes it use the present MessagePack format, in which text and bytes differ.
	client := rpc.NewClientWithCodec(codec.MsgpackSpecRpc.ClientCodec(connection, &codec.MsgpackHandle{WriteExt: true}))
	defer client.Close()

	// With nil for the result, it is read and dropped.
	call := func(method string, given params, result any) {
		if err := client.Call(method, given, result); err != nil {
			log.Fatalf("%s: %v", method, err)
		}
	}
	if token := os.Getenv("MARCHFIELD_TOKEN"); token != "" {
		call("hello", params{"token": token}, nil)
	}

	const world = "go"
	from, to := []float64{0.5, 0.5}, []float64{7.5, 0.5}
	call("map.load", params{"name": world, "rows": []string{"....#...", "....#...", "........"}}, nil)
	defer call("map.unload", params{"name": world}, nil)
	call("world.create", params{"world": world, "map": world}, nil)
	defer call("world.destroy", params{"world": world}, nil)

	var found struct {
		Paths []path `codec:"paths"`
	}
	call("paths.find", params{"world": world, "queries": []params{{"from": from, "to": to}}}, &found)
	fmt.Printf("path %s: %v\n", found.Paths[0].Status, found.Paths[0].Points)

	var stepped struct {
		Events []event `codec:"events"`
	}
	call("agents.spawn", params{"world": world, "agents": []params{{"id": 1, "at": from}}}, nil)
	call("orders.submit", params{"world": world, "orders": []params{{"type": "move", "agents": []int{1}, "to": to}}}, nil)
	call("world.step", params{"world": world, "ticks": 200}, &stepped)
	for _, each := range stepped.Events {
		if each.Type == "done" {
			fmt.Printf("agent %d %s\n", each.Agent, each.Outcome)
		}
	}

	// A refusal is an rpc.ServerError, and the connection goes on.
	fmt.Println("refused with", client.Call("world.step", params{"world": "nowhere"}, nil))
}
