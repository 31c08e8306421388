// The parts of recast-navigation that the crowd benchmark uses.
declare module 'recast-navigation' {
  interface Vector3 {
    x: number;
    y: number;
    z: number;
  }
  interface CrowdAgentParams {
    radius: number;
    maxSpeed: number;
    collisionQueryRange: number;
    separationWeight: number;
    updateFlags: number;
  }
  interface CrowdAgent extends Held<{ readonly targetState: number }> {
    readonly radius: number;
    position(): Vector3;
    requestMoveTarget(to: Vector3): boolean;
  }
  interface RawCrowd {
    update(seconds: number, debug: undefined): void;
    /** The crowd's own record, not a copy. */
    getObstacleAvoidanceParams(index: number): object;
  }
  class Crowd {
    constructor(mesh: NavMesh, options: { maxAgents: number; maxAgentRadius: number });
    readonly raw: RawCrowd;
    addAgent(at: Vector3, params: CrowdAgentParams): CrowdAgent;
    removeAgent(agent: CrowdAgent): void;
    destroy(): void;
  }
}

declare module 'recast-navigation/generators' {
  import type { NavMesh } from 'recast-navigation';

  function generateSoloNavMesh(
    positions: number[],
    indexes: number[],
    settings: { cs: number; ch: number; walkableRadius: number; maxEdgeLen: number; maxSimplificationError: number },
  ): { success: true; navMesh: NavMesh } | { success: false; error: string };
}
