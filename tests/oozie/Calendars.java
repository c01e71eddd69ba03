import java.text.SimpleDateFormat;
import java.util.*;

/** Answers lines of "zone|milliseconds|days, months or a date pattern|amount" as Oozie's own library would. */
public class Calendars {
    public static void main(String[] arguments) {
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
            String[] asked = lines.nextLine().split("\\|");
            Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(asked[0]), Locale.US);
            calendar.setTimeInMillis(Long.parseLong(asked[1]));
            if (asked.length == 3) {
                SimpleDateFormat format = new SimpleDateFormat(asked[2], Locale.US);
                format.setTimeZone(calendar.getTimeZone());
                System.out.println(format.format(calendar.getTime()));
            } else {
                calendar.add(asked[2].equals("days") ? Calendar.DATE : Calendar.MONTH, Integer.parseInt(asked[3]));
                System.out.println(calendar.getTimeInMillis());
            }
        }
    }
}
