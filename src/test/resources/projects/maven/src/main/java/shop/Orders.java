package shop;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

record Orders(Connection database) {
    int total() throws SQLException {
        try (ResultSet rows = database.createStatement().executeQuery("select 0 from orders")) {
            rows.next();
            return rows.getInt(1);
        }
    }
}
