package dev.scrapelake.job;

import dev.scrapelake.batch.Reject;
import dev.scrapelake.batch.Rows;
import dev.scrapelake.batch.Tally;
import dev.scrapelake.dataset.Input;
import dev.scrapelake.input.Portion;
import dev.scrapelake.schema.Type;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A portion on its way from the source to the writer, which is chained to it and so takes it as it
 * is.
 */
record Delivery(RunId run, Portion portion) {

  /** Flink needs one for every stream, and would use it were the chain broken. */
  static final class Serializer implements SimpleVersionedSerializer<Delivery> {
    @SuppressWarnings("ArrayRecordComponent") // Only carried.
    record StoredRows(byte[] batch, List<Reject> rejects, Tally tally) {
      static StoredRows of(Rows rows) {
        return new StoredRows(rows.batch().toBytes(), rows.rejects(), rows.tally());
      }

      void addTo(Rows rows) {
        rows.batch().addFrom(batch, batch.length);
        rows.rejects().addAll(rejects);
        rows.tally().add(tally);
      }
    }

    record Stored(
        RunId run,
        StoredRows rows,
        StoredRows ends,
        List<Portion.Taken> taken,
        List<Input> inputs) {}

    private final JsonSerializer<Stored> json = new JsonSerializer<>(Stored.class);
    private final Type.Struct columns;

    Serializer(Type.Struct columns) {
      this.columns = columns;
    }

    @Override
    public int getVersion() {
      return json.getVersion();
    }

    @Override
    public byte[] serialize(Delivery delivery) throws IOException {
      Portion portion = delivery.portion();
      return json.serialize(
          new Stored(
              delivery.run(),
              StoredRows.of(portion.rows),
              StoredRows.of(portion.ends),
              portion.taken,
              portion.inputs));
    }

    @Override
    public Delivery deserialize(int version, byte[] bytes) throws IOException {
      Stored stored = json.deserialize(version, bytes);
      Portion portion = new Portion(columns);
      stored.rows().addTo(portion.rows);
      stored.ends().addTo(portion.ends);
      portion.taken.addAll(stored.taken());
      portion.inputs.addAll(stored.inputs());
      return new Delivery(stored.run(), portion);
    }
  }
}
