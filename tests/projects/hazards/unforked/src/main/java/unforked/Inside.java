package unforked;

public class Inside {
    static boolean isMaven() {
        return System.getProperty("sun.java.command").contains("classworlds"); // ran by runsInsideMaven, onVintage
    }
}
