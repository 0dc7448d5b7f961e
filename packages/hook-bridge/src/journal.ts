import type { Receipt } from "./receipt.js";

export interface Journal {
  /** Stores a receipt durably. Of all that have one id, only the first gets `true`. */
  add(receipt: Receipt): Promise<boolean>;
  get(id: string): Promise<Receipt | undefined>;
  markDelivered(id: string): Promise<void>;
  /** Up to `limit` of those that no receiver has taken, of any turn. */
  undelivered(limit?: number): Promise<Receipt[]>;
}

interface Entries {
  get<T>(key: string): Promise<T | undefined>;
  put<T>(key: string, value: T): Promise<void>;
}

/** What is used of a Durable Object's `ctx.storage`, on either of its backends. */
export interface DurableStorage extends Entries {
  delete(key: string): Promise<boolean>;
  list<T>(options: { prefix: string; limit: number }): Promise<Map<string, T>>;
  transaction<T>(work: (entries: Entries) => Promise<T>): Promise<T>;
  sync(): Promise<void>;
}

const KEPT = "interlinked:v1:receipt:";
/** A second copy until it is delivered, so that finding those does not grow with history. */
const UNDELIVERED = "interlinked:v1:undelivered:";

export function createDurableHookJournal(storage: DurableStorage): Journal {
  return {
    async add(receipt) {
      const isFirst = await storage.transaction(async (entries) => {
        if ((await entries.get(KEPT + receipt.id)) !== undefined) return false;
        await entries.put(KEPT + receipt.id, receipt);
        await entries.put(UNDELIVERED + receipt.id, receipt);
        return true;
      });
      // A write is acknowledged before it reaches the disk.
      await storage.sync();
      return isFirst;
    },
    get: (id) => storage.get<Receipt>(KEPT + id),
    async markDelivered(id) {
      await storage.delete(UNDELIVERED + id);
    },
    async undelivered(limit = 100) {
      return [...(await storage.list<Receipt>({ prefix: UNDELIVERED, limit })).values()];
    },
  };
}
