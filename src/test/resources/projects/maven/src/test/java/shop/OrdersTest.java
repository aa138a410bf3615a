package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class OrdersTest {
    @Test
    void totalAddsUpThePrices() throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:postgresql://localhost/postgres?user=app")) {
            database.createStatement().execute("create temporary table orders as values (5), (7); alter table orders rename column1 to price");

            assertEquals(12, new Orders(database).total());
        }
    }
}
