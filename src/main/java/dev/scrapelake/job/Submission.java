package dev.scrapelake.job;

import java.util.concurrent.ExecutionException;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Hands a job to the cluster that called the program. */
final class Submission {
  private Submission() {}

  /**
   * Returns whether it waited for the job's end, as it does under an attached {@code flink run}.
   */
  static boolean submit(StreamExecutionEnvironment environment, String name) throws Exception {
    JobClient job = environment.executeAsync(name);
    ReadableConfig settings = environment.getConfiguration();
    // In application mode this is the JobManager, which watches the job itself.
    if ("embedded".equals(settings.get(DeploymentOptions.TARGET))
        || !settings.get(DeploymentOptions.ATTACHED)) {
      return false;
    }
    try {
      job.getJobExecutionResult().get();
    } catch (ExecutionException e) {
      throw Failures.cause(e);
    }
    return true;
  }
}
