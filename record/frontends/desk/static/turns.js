// Jobs that run one at a time, in the order in which they were given.

export class Turns {
  constructor() {
    this.last = Promise.resolve();
    this.unfinished = 0;
  }

  // Resolves as the job does. One that fails does not hold up the next.
  take(job) {
    const countOff = () => (this.unfinished -= 1);
    this.unfinished += 1;
    this.last = this.last.then(job, job).finally(countOff);
    return this.last;
  }

  async untilAllHaveEnded() {
    while (this.unfinished > 0) await Promise.allSettled([this.last]);
  }
}
