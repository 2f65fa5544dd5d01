package dev.scrapelake.demo;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Map;

final class JsonFeedWriter implements FeedWriter {
  private static final ObjectWriter JSON =
      new ObjectMapper()
          .registerModule(
              new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .writerFor(Map.class);

  private final FeedFormat.Json format;
  private final JsonGenerator out;
  private String separator = "";

  JsonFeedWriter(FeedFormat.Json format, OutputStream stream) throws IOException {
    this.format = format;
    this.out = JSON.createGenerator(stream).setRootValueSeparator(null);
  }

  @Override
  public void write(Map<String, Object> record) throws IOException {
    separate();
    JSON.writeValue(out, record);
  }

  @Override
  public void writeCutOff(Map<String, Object> record) throws IOException {
    separate();
    String whole = JSON.writeValueAsString(record);
    out.writeRaw(whole.substring(0, whole.length() / 2));
  }

  private void separate() throws IOException {
    out.writeRaw(separator);
    separator = format.between();
  }

  @Override
  public void close() throws IOException {
    out.writeRaw(format.end());
    out.close();
  }
}
