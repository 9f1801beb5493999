package dev.terse.testing;

import java.sql.Connection;
import java.sql.SQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** An open transaction, for holding locks against a node. Closing it rolls it back. */
public final class Transaction implements AutoCloseable {
  public final JdbcTemplate sql;
  private final Connection connection;

  public Transaction(Database database) throws SQLException {
    connection = database.sql.getDataSource().getConnection();
    connection.setAutoCommit(false);
    sql = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
  }

  public void commit() throws SQLException {
    connection.commit();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
