import { LIMITS } from '../../core/limits.js';
import { PROTOCOL_VERSION } from '../../protocol/calls.js';
import { RELEASE } from '../release.js';
import { actionHandlers } from './actions.js';
import { agentQueryHandlers } from './agent-queries.js';
import { agentHandlers } from './agents.js';
import { cellHandlers } from './cells.js';
import { clusterHandlers } from './cluster.js';
import { fieldHandlers } from './fields.js';
import { fogHandlers } from './fog.js';
import { geometryHandlers } from './geometry.js';
import { graphHandlers } from './graphs.js';
import type { Handlers } from './handler.js';
import { influenceHandlers } from './influence.js';
import { mapHandlers } from './maps.js';
import { mindHandlers } from './minds.js';
import { observerHandlers } from './observers.js';
import { obstacleHandlers } from './obstacles.js';
import { orderHandlers } from './orders.js';
import { queryHandlers } from './queries.js';
import { ridingHandlers } from './riding.js';
import { siteHandlers } from './sites.js';
import { streamHandlers } from './streams.js';
import { surveyHandlers } from './survey.js';
import { triggerHandlers } from './triggers.js';
import { worldHandlers } from './worlds.js';

export const HANDLERS: Handlers = {
  hello: ({ settings, runId }) => ({
    ...RELEASE,
    protocol: PROTOCOL_VERSION,
    workers: settings.workers,
    limits: LIMITS,
    ...(runId && { runId }),
  }),
  ...mapHandlers,
  ...worldHandlers,
  ...agentHandlers,
  ...agentQueryHandlers,
  ...orderHandlers,
  ...actionHandlers,
  ...ridingHandlers,
  ...mindHandlers,
  ...siteHandlers,
  ...obstacleHandlers,
  ...cellHandlers,
  ...geometryHandlers,
  ...observerHandlers,
  ...triggerHandlers,
  ...queryHandlers,
  ...surveyHandlers,
  ...graphHandlers,
  ...fieldHandlers,
  ...fogHandlers,
  ...influenceHandlers,
  ...streamHandlers,
  ...clusterHandlers,
};
